"""A file's bytes, and their text."""

import json
import os
from pathlib import Path

from hmmviz.model.errors import InputError
from hmmviz.model.limits import MAX_BYTES, check_bytes

Source = str | os.PathLike[str] | bytes


def read_bytes(source: Source) -> bytes:
    """The content of a path, or content given as bytes."""
    if not isinstance(source, bytes):
        try:
            with Path(source).open("rb") as file:
                source = file.read(MAX_BYTES + 1)
        except OSError as error:
            raise InputError(f"Cannot read {error.filename}: {error.strerror}.") from None
    check_bytes(len(source))
    return source


def as_text(data: bytes) -> str:
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"Line {line} is not in the UTF-8 or UTF-16 encoding. Save the file as UTF-8 text.") from None
    if not text.strip():
        raise InputError("The file is empty.")
    return text
