"""A file's bytes, and their text."""

import os
from pathlib import Path

from hmmviz.model.errors import InputError
from hmmviz.model.limits import MAX_BYTES, check_bytes

Source = str | os.PathLike[str] | bytes

ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def read_bytes(source: Source) -> bytes:
    """The content of a path, or content given as bytes."""
    if not isinstance(source, str | os.PathLike | bytes):
        raise InputError(f"Expected a path, or a file's content as bytes, not a {type(source).__name__}.")
    if not isinstance(source, bytes):
        try:
            with Path(source).open("rb") as file:
                source = file.read(MAX_BYTES + 1)
        except OSError as error:
            raise InputError(f"Cannot read {error.filename}: {error.strerror}.") from None
    check_bytes(len(source))
    return source


def as_text(data: bytes) -> str:
    from charset_normalizer import from_bytes  # Slow to import, and only files need it.

    match = from_bytes(data, cp_isolation=ENCODINGS, threshold=1.0).best()
    text = "" if match is None else str(match)
    if match is None or "\0" in text:
        raise InputError("The file is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8 text, or as xlsx.")
    if not text or text.isspace():
        raise InputError("The file is empty.")
    return text
