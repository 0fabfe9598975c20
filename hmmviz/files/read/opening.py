"""Telling which kind of file somebody has opened."""

from dataclasses import dataclass, replace

from hmmviz.files.model_file import load_work
from hmmviz.files.read.cells import is_workbook
from hmmviz.files.read.matrix import Matrix, read_matrix
from hmmviz.files.read.rosalind import is_rosalind, read_rosalind
from hmmviz.files.read.sequences import SYMBOL_HEADER, read_records
from hmmviz.files.source import as_text, read_bytes
from hmmviz.model.errors import InputError
from hmmviz.model.work import Work


@dataclass(frozen=True)
class Opened:
    """New work, or a matrix that has yet to be given a place, or both if the file can be read either way."""

    summary: str
    work: Work | None = None
    matrix: Matrix | None = None
    iterations: int | None = None


def open_file(data: bytes, current: Work) -> Opened:
    text = "" if is_workbook(read_bytes(data)) else as_text(data)
    if text.lstrip().startswith("{") or ('"transitions"' in text[:100_000] and '"states"' in text[:100_000]):
        return Opened("Opened the model.", load_work(data))
    if is_rosalind(text):
        work, iterations = read_rosalind(text)
        return Opened("Opened the Rosalind problem.", work, iterations=iterations)
    matrix, matrix_error = None, None
    try:
        matrix = read_matrix(data)
    except InputError as error:
        matrix_error = error
    try:
        records = read_records(data, current.model)
    except InputError as error:
        if (matrix and len(matrix.exact[0]) > 1) or (matrix and matrix.needs_transposing):
            return Opened("This is a matrix.", matrix=matrix)
        looks_numeric = sum(character in "./%" for character in text[:2000]) >= 2 and not text.lstrip().startswith(">")
        raise (matrix_error if matrix_error and looks_numeric else error) from None
    summary = f"Opened {len(records):,} sequences." if len(records) > 1 else "Opened the sequence."
    is_table = matrix and min(len(matrix.exact), len(matrix.exact[0])) > 1
    names_symbols = matrix and any(SYMBOL_HEADER.fullmatch(label.casefold()) for label in matrix.column_labels or ())
    could_be_either = is_table and not names_symbols
    return Opened(summary, replace(current, sequences=records, selected=0), matrix if could_be_either else None)
