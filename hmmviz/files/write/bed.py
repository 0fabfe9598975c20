"""Segments as BED, which genome browsers read: positions count from 0, and a segment stops before its end."""

from collections.abc import Sequence

from hmmviz.algorithms.binning import Runs

BASES = set("ACGTUN")
AMINO_ACIDS = set("ACDEFGHIKLMNPQRSTVWY")


def is_biological(symbols: Sequence[str]) -> bool:
    letters = {symbol.upper() for symbol in symbols}
    return set("ACG") <= letters <= BASES or letters >= AMINO_ACIDS


def bed_text(header: str, runs: Runs, names: Sequence[str]) -> str:
    """The sequence is named by the first word of its FASTA header. BED's fields hold no spaces."""
    sequence = next(iter(header.split()), "sequence")
    fields = ["_".join(name.split()) for name in names]
    return "".join(f"{sequence}\t{start}\t{stop}\t{fields[value]}\n" for value, start, stop in runs.each())
