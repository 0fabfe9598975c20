"""One or two parameters varied while the rest of each row keeps its proportions, and two models compared."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

import numpy as np

from hmmviz.algorithms.baum_welch import Training, climb
from hmmviz.algorithms.counts import Tables
from hmmviz.algorithms.forward_backward import forward
from hmmviz.algorithms.kernels.scaled import scaled_totals
from hmmviz.algorithms.kernels.sweeps import best_sweep, sweep
from hmmviz.algorithms.kernels.weights import LN2, Weights, weights_of
from hmmviz.algorithms.viterbi import trace
from hmmviz.model.batch import Batch
from hmmviz.model.errors import InputError
from hmmviz.model.models import HMM
from hmmviz.model.rows import shared_out
from hmmviz.model.table import Entry, TableName

STACK_CELLS = 500_000
FLIP_PRECISION = 1e-9


@dataclass(frozen=True, eq=False)
class Band:
    """A range of a parameter over which one path is Viterbi's. `merged` hides further flips inside it."""

    low: float
    high: float
    indices: np.ndarray
    merged: bool = False


class Dials:
    """A model with one or two of its entries free to turn.

    `receivers` names, for a (table, row), the columns that take the rest when the row's other cells are all 0.
    """

    def __init__(
        self,
        model: HMM,
        entries: Sequence[Entry],
        receivers: Mapping[tuple[TableName, int], Sequence[int]] | None = None,
    ) -> None:
        self.receivers = receivers or {}
        if len(set(entries)) < len(entries):
            raise InputError("Pick two different cells.")
        self.model, self.entries = model, entries
        self.rest = {(entry.table, entry.row): self._rest_of_row(entry) for entry in entries}

    def _rest_of_row(self, entry: Entry) -> np.ndarray:
        """How the rest of the entry's row shares what is left."""
        model, row = self.model, self.model.tables[entry.table].values[entry.row]
        if not row.any():
            raise InputError(f"{model.name_of(entry)} cannot vary: that state is silent or the end.")
        others = ~np.isin(np.arange(len(row)), self._columns(entry.table, entry.row))
        if entry.table == "transitions" and model.is_silent[entry.row]:
            if model.is_silent[entry.column] and not row[entry.column]:
                raise InputError(f"{model.name_of(entry)} would be a new step between silent states; type it first.")
            others &= (row > 0) | ~model.is_silent
        receivers = np.isin(np.arange(len(row)), self.receivers.get((entry.table, entry.row), ()))
        shares = next((part for part in (row * others, receivers & others) if part.any()), others) * 1.0
        if not shares.any():
            raise InputError(f"{model.name_of(entry)} cannot vary freely: no other cell of its row can take the rest.")
        return shares / shares.sum()

    def _columns(self, table: TableName, row: int) -> list[int]:
        return [entry.column for entry in self.entries if entry[:2] == (table, row)]

    def _stacks(self, settings: np.ndarray) -> Tables:
        """The tables at each row of `settings`."""
        stacks = Tables(*(np.repeat(table[None], len(settings), axis=0) for table in Tables.of(self.model)))
        for (table, row), shares in self.rest.items():
            values = settings[:, [entry[:2] == (table, row) for entry in self.entries]]
            getattr(stacks, table)[:, row] = np.maximum(1 - values.sum(axis=1, keepdims=True), 0) * shares
            getattr(stacks, table)[:, row, self._columns(table, row)] = values
        return stacks

    def _tables(self, values: Sequence[float]) -> Tables:
        return Tables(*(stack[0] for stack in self._stacks(np.array([values]))))

    def _weights(self, *values: float) -> Weights:
        initial, transitions, emissions = self._tables(values)
        return weights_of(self.model).with_tables(initial[0], transitions, emissions)

    def model_at(self, *values: float) -> HMM:
        initial, transitions, emissions = self._tables(values)
        return self.model.replace(initial=initial[0], transitions=transitions, emissions=emissions)

    def adopted(self, *values: Fraction) -> HMM:
        """The model at these values, in short decimals, with its other rows exactly as they were."""
        model = self.model
        for (table, row), shares in self.rest.items():
            chosen = {entry.column: value for entry, value in zip(self.entries, values) if entry[:2] == (table, row)}
            if sum(chosen.values()) > 1:
                raise InputError("These two cells share a row, so together they cannot pass 1.")
            rest = shared_out(Fraction(1 - sum(chosen.values())), [Fraction(share) for share in shares], places=4)
            model = model.with_rows(table, {row: [chosen.get(column, value) for column, value in enumerate(rest)]})
        return model

    def log_likelihoods(self, batch: Batch, settings: np.ndarray) -> np.ndarray:
        """At each row of `settings`; NaN where two cells of one row would pass 1."""
        base, results = weights_of(self.model), []
        step = max(1, STACK_CELLS // (base.into.size + base.likelihoods.size))
        for start in range(0, len(settings), step):
            initial, transitions, emissions = self._stacks(settings[start : start + step])
            likelihoods = np.repeat(base.likelihoods[None], len(initial), axis=0)
            likelihoods[:, :-1] = emissions.mT
            stack = (transitions.mT.copy(), initial[:, 0].copy(), base.leave, base.silent, likelihoods)
            results.append(scaled_totals(*stack, batch.rows, batch.bounds) * LN2)
        logs = np.concatenate(results)
        for m in np.flatnonzero(logs == np.inf):
            logs[m] = sweep(self._weights(*settings[m]), batch, keep=False).log_totals[0]
        if len(self.rest) < len(self.entries):
            logs[settings.sum(axis=1) > 1 + 1e-12] = np.nan
        return logs

    def landscape(self, batch: Batch, values: np.ndarray) -> np.ndarray:
        """Log-likelihoods at [second entry's value, first entry's value]."""
        settings = np.stack(np.meshgrid(values, values), axis=-1).reshape(-1, 2)
        return self.log_likelihoods(batch, settings).reshape(len(values), -1)

    def climb(self, batch: Batch, max_iterations: int = 100) -> Training:
        """Baum-Welch with everything else held, so that every iterate lies on the landscape."""

        def update(old: Tables, counts: Tables) -> Tables:
            totals = [getattr(counts, entry.table)[entry.row].sum() for entry in self.entries]
            return self._tables(
                [counts.at(e) / total if total else old.at(e) for e, total in zip(self.entries, totals)]
            )

        start = self.model_at(*(Tables.of(self.model).at(entry) for entry in self.entries))
        return climb(start, batch, update, max_iterations, 1e-8)

    def path_bands(self, batch: Batch, points: int = 51, most: int = 40) -> list[Band]:
        """Viterbi's paths as one entry goes from 0 to 1. The first `most` flips are found by bisection."""

        def path_at(value: float) -> bytes:
            logs = self._weights(value).in_logs()
            table = best_sweep(logs, batch)
            return trace(logs, batch, table)[0].rows.tobytes() if table.totals[0, 0] > -np.inf else b""

        # Half a step off the round numbers, where typed parameters tie.
        grid = [FLIP_PRECISION, *((np.arange(points) + 0.5 + 1e-3) / points).tolist(), 1 - FLIP_PRECISION]
        # A long sequence has many flips, and each halving costs a whole Viterbi pass.
        precision = FLIP_PRECISION if len(batch.rows) <= 20 else 1e-5
        paths = {value: path_at(value) for value in grid}
        changes = [(low, high) for low, high in pairwise(grid) if paths[low] != paths[high]]
        edges, current, merged = [(0.0, paths[grid[0]])], paths[grid[0]], len(changes) > most
        for low, stop in changes:
            while current != paths[stop]:
                high, found = stop, paths[stop]
                merged |= len(edges) > most
                while high - low > precision and not merged:
                    middle = (low + high) / 2
                    if (path := path_at(middle)) == current:
                        low = middle
                    else:
                        high, found = middle, path
                edges.append(((low + high) / 2, found))
                low, current = high, found
        return [
            Band(low, high, np.frombuffer(path, batch.rows.dtype), merged)
            for (low, path), (high, _) in pairwise([*edges, (1.0, b"")])
            if path and high - low > 4 * precision
        ]


def running_log_likelihood(model: HMM, batch: Batch) -> np.ndarray:
    """The log-probability of the first t symbols, for each t from 1. The last includes the end, if there is one."""
    trellis = forward(model, batch)
    running = np.logaddexp.reduce(trellis.log_values[:, ~model.is_silent], axis=1)
    running[-1:] = trellis.log_probability
    return running
