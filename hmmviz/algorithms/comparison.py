"""Two things side by side: models, paths, and a simulation against its theory."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from hmmviz.algorithms.long_run import n_step_matrix, state_forecast
from hmmviz.algorithms.paths import Path
from hmmviz.algorithms.sampling import Sample
from hmmviz.algorithms.statistics import Distribution, expected_totals, uncut_mean_length
from hmmviz.algorithms.what_if import running_log_likelihood
from hmmviz.model.batch import Batch
from hmmviz.model.errors import InputError, quoted
from hmmviz.model.models import MarkovChain, Model, as_hmm
from hmmviz.model.renaming import NameChange
from hmmviz.model.table import Entry
from hmmviz.text.numbers import log_of

# Relative to their size, logs this close differ only by rounding.
TIE = 1e-12
# A cap that lowers the mean length by less than this share does not matter.
NEGLIGIBLE_SHARE = 1e-6


def are_tied(first: float, second: float) -> bool:
    """Whether two natural logs stand for the same probability."""
    return abs(first - second) <= TIE * (1 + abs(first))


def agreements(first: np.ndarray, second: np.ndarray) -> int:
    return int(np.count_nonzero(first == second))


def running_log_sums(paths: Sequence[Path]) -> np.ndarray:
    """The log of what the first n paths hold together, for each n from 1."""
    return np.logaddexp.accumulate([path.log_probability for path in paths])


def log_factors(path: Path) -> tuple[float, float]:
    """The logs of P(path) and of P(observations | path), for a path that is possible."""
    alone = Path(path.model, path.visits).log_probability
    return alone, path.log_probability - alone


@dataclass(frozen=True, eq=False)
class LogOdds:
    """`bits[t]` is for the observations up to t, and `ours` and `theirs` are the log-likelihoods of them all."""

    bits: np.ndarray
    ours: float
    theirs: float


def log_odds(model: Model, other: Model, batch: Batch) -> LogOdds:
    """Above 0, the observations favour `model`. Symbols are matched by name."""
    as_hmm(other).require_symbols()
    lacking = [code for code, name in enumerate(model.alphabet) if name not in other.alphabet]
    if stray := [model.alphabet[code] for code in lacking if code in batch.rows]:
        raise InputError(f"The other model has no symbol {quoted(stray[0])}, so it cannot read these observations.")
    translated = NameChange(model.alphabet, other.alphabet).codes(batch.rows)
    ours = running_log_likelihood(as_hmm(model), batch)
    theirs = running_log_likelihood(as_hmm(other), Batch.of(translated))
    with np.errstate(invalid="ignore"):
        bits = (ours - theirs) / math.log(2)
    return LogOdds(bits, float(ours[-1]), float(theirs[-1]))


@dataclass(frozen=True)
class Difference:
    """`entry` is the parameter's place in our model."""

    entry: Entry
    ours: Fraction
    theirs: Fraction

    @property
    def log_ratio(self) -> float:
        return log_of(self.ours) - log_of(self.theirs)


def differences(model: Model, other: Model) -> list[Difference]:
    """Of the parameters that both models have, by name."""
    theirs = _entries_by_name(other)
    shared = [(entry, theirs[name]) for name, entry in _entries_by_name(model).items() if name in theirs]
    compared = (Difference(entry, model.exact(entry), other.exact(their_entry)) for entry, their_entry in shared)
    return [difference for difference in compared if difference.ours != difference.theirs]


def _entries_by_name(model: Model) -> dict[tuple[str, str, str], Entry]:
    entries = {}
    for table in model.tables:
        rows, columns = model.labels(table)
        for i, j in np.ndindex(len(rows), len(columns)):
            entries[str(table), rows[i], columns[j]] = Entry(table, i, j)
    return entries


def simulated_and_exact_shares(drawn: Sample, count: int, of_states: bool) -> tuple[np.ndarray, np.ndarray]:
    """Each state's or symbol's share of the first `count` sequences, and its expected share."""
    times, emitted = expected_totals(drawn.model, drawn.cap)
    expected = times if of_states else emitted
    seen = (drawn.state_indices if of_states else drawn.symbol_indices)[: drawn.bounds[count]]
    # Unlike bincount, this makes no wider copy of a large sample.
    tallies = np.histogram(seen, len(expected), (-0.5, len(expected) - 0.5))[0]
    return tallies / max(tallies.sum(), 1), expected / (expected.sum() or 1)


@dataclass(frozen=True)
class MeanLengths:
    """Of a model's sequences, with a cap on their length and without."""

    capped: float
    whole: float

    @staticmethod
    def of(drawn: Sample) -> "MeanLengths":
        times, _ = expected_totals(drawn.model, drawn.cap)
        return MeanLengths(float(times.sum()), uncut_mean_length(drawn.model))

    @property
    def differ(self) -> bool:
        return self.capped <= self.whole * (1 - NEGLIGIBLE_SHARE)


def standard_error(exact: Distribution, count: int) -> float:
    """Of the mean of that many independent values."""
    return exact.deviation / math.sqrt(count)


def distribution_after(chain: MarkovChain, steps: int) -> np.ndarray:
    return state_forecast(chain, 0)[0] @ n_step_matrix(chain, steps)
