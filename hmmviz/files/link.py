"""Share links: the model file's document with a view, compressed into one query parameter."""

import base64
import json
import zlib
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

from hmmviz.files.model_file import model_document, parse_json, sequences_document, work_from
from hmmviz.files.source import as_text
from hmmviz.model.errors import InputError
from hmmviz.model.limits import MAX_BYTES, check_bytes
from hmmviz.model.work import Record, Work

PARAMETER = "m"
# The server refuses a request whose address and headers pass 64 kB.
MAX_LENGTH = 50_000
MAX_TEXT = 1_200_000


class TooLongForLink(InputError):
    pass


def to_link(work: Work, view: Mapping[str, Any] | None = None) -> str:
    """The parameter's value. Nothing is ever cut: what does not fit raises TooLongForLink."""
    size = sum(len(record.observations) + len(record.states) for record in work.sequences)
    if size <= MAX_TEXT:
        head, packer = _packed_sequences(work.sequences, work.selected)
        if len(head) < MAX_LENGTH:
            packer = packer.copy()
            rest = _compact({**model_document(work), **({"view": view} if view else {})})
            link = base64.urlsafe_b64encode(head + packer.compress(rest[1:]) + packer.flush()).decode().rstrip("=")
            if len(link) <= MAX_LENGTH:
                return link
    raise TooLongForLink(f"This is too long for a link, which holds {MAX_LENGTH:,} characters. Save it as a file.")


@lru_cache(maxsize=64)
def _packed_sequences(sequences: tuple[Record, ...], selected: int) -> tuple[bytes, Any]:
    """The sequences go first, so that an edit of the model need not compress them again."""
    packer = zlib.compressobj(6)
    document = sequences_document(sequences, selected)
    return packer.compress(_compact(document)[:-1] + b"," if document else b"{"), packer


def _compact(document: Mapping[str, Any]) -> bytes:
    return json.dumps(document, ensure_ascii=False, separators=(",", ":")).encode()


def from_link(link: str) -> tuple[Work, dict[str, Any]]:
    unpacker = zlib.decompressobj()
    damaged = InputError("The link is damaged or incomplete. Copy the whole of it, or ask for the file.")
    try:
        data = unpacker.decompress(base64.urlsafe_b64decode(link + "=="), MAX_BYTES + 1)
    except (ValueError, zlib.error):
        raise damaged from None
    check_bytes(len(data), "Unpacked, the link")
    if not unpacker.eof:
        raise damaged
    work = work_from(parse_json(as_text(data)))
    extra = dict(work.extra)
    view = extra.pop("view", None)
    return replace(work, extra=extra), view if isinstance(view, dict) else {}
