"""A file's bytes, and their text."""

import json
import math
import os
from pathlib import Path

from hmmviz.model.errors import InputError
from hmmviz.model.limits import MAX_BYTES, check_bytes

Source = str | os.PathLike[str] | bytes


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

    encodings = [json.detect_encoding(data).removesuffix("-sig"), "cp1252"]
    matches = from_bytes(data, cp_isolation=encodings, threshold=math.inf, preemptive_behaviour=False)
    # The library's own favourite can be Windows-1252 for short, valid UTF-8 such as `→,1,½`.
    match = min(matches, key=lambda match: match.encoding == "cp1252", default=None)
    text = "" if match is None else str(match)
    if match is None or "\0" in text:
        raise InputError("The file is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8 text, or as xlsx.")
    if not text or text.isspace():
        raise InputError("The file is empty.")
    return text
