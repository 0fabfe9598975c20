"""What every family of numbers shares, so that a new one is its parameters and three formulas."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import FrozenInstanceError, dataclass
from typing import Any, ClassVar, Self

import numpy as np

from hmmviz.model.containers import is_absent
from hmmviz.model.emissions.family import Estimate, Lookup
from hmmviz.model.errors import InputError, ModelError, all_quoted, quoted
from hmmviz.model.lazy import lazy
from hmmviz.model.limits import MAX_MAGNITUDE
from hmmviz.model.measurements import numbers_text, read_numbers, refuse_first
from hmmviz.model.names import MISSING
from hmmviz.model.observations import Observations
from hmmviz.model.positions import CODE
from hmmviz.model.probability import parse_number
from hmmviz.model.table import Table, TableName, read_only
from hmmviz.model.table_input import by_position
from hmmviz.text.numbers import MOST_DIGITS, SURE_DIGITS, digits_beside, show

# Without data, a random start is fitted to this many of each state's own values.
TYPICAL_VALUES = 50
# How much a random start's state weighs the data outside its own stretch.
BACKGROUND_WEIGHT = 0.02
SPREAD_POINTS = 1000


@dataclass(frozen=True)
class Parameter:
    """One number that each emitting state has. `name` is its argument and attribute, such as "rates"."""

    name: str
    title: str
    lowest: float = -MAX_MAGNITUDE
    highest: float = MAX_MAGNITUDE
    is_spread: bool = False

    def allows(self, numbers: Any) -> Any:
        return (numbers >= self.lowest) & (numbers <= self.highest)

    def read(self, source: Any, states: tuple[str, ...]) -> np.ndarray:
        """From a list or a dict by name. A state that is given none gets NaN."""
        numbers = np.full(len(states), np.nan)
        for state, given in by_position(source, states, f"The list of {self.name}", "entries"):
            try:
                numbers[state] = np.nan if is_absent(given) else self.checked(given)
            except InputError as error:
                raise ModelError(f"{self.title}: {states[state]}: {error}.") from None
        return numbers

    def checked(self, given: object) -> float:
        number = parse_number(given)
        if abs(number) > 2 * MAX_MAGNITUDE or not self.allows(float(number)):
            raise InputError(f"{quoted(given)} is not from {show(self.lowest)} to {show(self.highest)}")
        return float(number)


class NumericFamily(ABC):
    """An observation is a float, and NaN if it is missing. A state that was given no parameters is silent.

    Each parameter is an attribute with a number for each state, which is NaN for the silent ones. The first parameter
    is the mean of what a state emits.
    """

    name: ClassVar[str]
    parameters: ClassVar[tuple[Parameter, ...]]
    # What the pages call the family, and one of its observations.
    title: ClassVar[str] = "numbers"
    noun: ClassVar[str] = "Value"
    is_density: ClassVar[bool] = True
    # From weights too small for a float, a state would only close in on the nearest observation.
    learns_from_any_weight: ClassVar[bool] = False

    numbers: np.ndarray
    is_silent: np.ndarray

    @abstractmethod
    def log_likelihoods(self, values: np.ndarray) -> np.ndarray:
        """Natural logs, as [state, value]."""

    @abstractmethod
    def estimate(self, values: np.ndarray, shares: np.ndarray) -> dict[str, np.ndarray]:
        """The likeliest parameters, by name, for each row of `shares[state, value]`. A row sums to 1, or is NaN."""

    @abstractmethod
    def quantiles(self, state: int, shares: np.ndarray) -> np.ndarray:
        """The values below which these shares of the state's distribution lie."""

    @property
    def centres(self) -> np.ndarray:
        """The mean of what each state emits."""
        return self.numbers[:, 0]

    @property
    def spreads(self) -> np.ndarray:
        """The sd of what each state emits. Here it is taken from quantiles, for a family that has no formula."""
        shares = (np.arange(SPREAD_POINTS) + 0.5) / SPREAD_POINTS
        states = enumerate(self.is_silent.tolist())
        return np.array([np.nan if is_silent else self.quantiles(state, shares).std() for state, is_silent in states])

    @lazy
    def _narrowest(self) -> float:
        return float(np.nanmin(self.spreads))

    def digits_of(self, state: int, column: int, digits: int = MOST_DIGITS) -> int:
        """For a parameter. A mean that is large beside its sd needs more."""
        return digits_beside(self.centres[state], self.spreads[state], digits) if column == 0 else digits

    def shown(self, state: int, column: int, digits: int = MOST_DIGITS) -> str:
        return show(self.numbers[state, column], self.digits_of(state, column, digits))

    def cumulative(self, state: int, values: np.ndarray) -> np.ndarray:
        """The share of the state's distribution at or below each value. Here too it is taken from quantiles."""
        shares = (np.arange(SPREAD_POINTS) + 0.5) / SPREAD_POINTS
        return np.searchsorted(self.quantiles(state, shares), values, side="right") / SPREAD_POINTS

    def term(self, state: int, value: Any) -> str:
        """The formula for one likelihood, with its numbers in."""
        given = ", ".join(f"{title} {show(number)}" for title, number in zip(self.columns, self.numbers[state]))
        return f"{self.name}({self.label(value)}; {given})"

    def floors(self, values: np.ndarray) -> dict[str, float]:
        """The least that training on these values may make a parameter."""
        return {}

    def check(self, observations: np.ndarray) -> None:
        """Refuse values that the family cannot emit with any parameters."""
        too_large = (observations > MAX_MAGNITUDE) | (observations < -MAX_MAGNITUDE)
        refuse_first(observations, too_large, f"is past the limit of ±{show(MAX_MAGNITUDE)}")

    def __init__(self, states: tuple[str, ...], **arguments: Any) -> None:
        names = self.argument_names()
        if set(arguments) != set(names):
            raise ModelError(f"The {self.name} family takes {all_quoted(names)}, not {all_quoted(list(arguments))}.")
        numbers = np.column_stack([parameter.read(arguments[parameter.name], states) for parameter in self.parameters])
        is_silent = np.isnan(numbers).all(axis=1)
        for state, column in np.argwhere(np.isnan(numbers) & ~is_silent[:, None]):
            lacking = f"{self.columns[column]}: {states[state]} has none"
            raise ModelError(f"{lacking}. Give a state all of its parameters or, to make it silent, none.")
        self._fill(numbers, read_only(is_silent))

    def _fill(self, numbers: np.ndarray, is_silent: np.ndarray) -> None:
        numbers = read_only(numbers + 0.0)
        vars(self).update(numbers=numbers, is_silent=is_silent)
        vars(self).update({parameter.name: column for parameter, column in zip(self.parameters, numbers.T)})

    def __setattr__(self, name: str, value: object) -> None:
        raise FrozenInstanceError(f"cannot assign to field {name!r}")

    @classmethod
    def argument_names(cls) -> tuple[str, ...]:
        return tuple(parameter.name for parameter in cls.parameters)

    @property
    def arguments(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.argument_names()}

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(parameter.title for parameter in self.parameters)

    @property
    def tables(self) -> Mapping[TableName, Table]:
        return {}

    def with_numbers(self, numbers: np.ndarray) -> Self:
        family = object.__new__(type(self))
        family._fill(numbers, self.is_silent)
        return family

    def read(self, observations: Observations) -> np.ndarray:
        numbers = read_numbers(observations)
        self.check(numbers)
        return numbers

    def write(self, observations: np.ndarray) -> str:
        return numbers_text(observations)

    def decode(self, observations: np.ndarray) -> list[Any]:
        return observations.tolist()

    def label(self, value: Any) -> str:
        if is_absent(value):
            return MISSING
        # A whole number keeps all its digits.
        return show(value, SURE_DIGITS if value == round(value) else digits_beside(value, self._narrowest))

    def lookup(self, observations: np.ndarray) -> Lookup:
        """Each observation is a value of its own."""
        is_known = ~np.isnan(observations)
        if is_known.all():
            return Lookup(observations.astype(float, copy=False), np.arange(len(observations), dtype=CODE))
        values = observations[is_known]
        rows = np.full(len(observations), len(values), CODE)
        rows[is_known] = np.arange(len(values), dtype=CODE)
        return Lookup(values, rows)

    def reestimated(self, values: np.ndarray, weights: np.ndarray, held: np.ndarray, pseudocount: float) -> Estimate:
        """Pseudocounts are for tables of probabilities, so they change nothing here."""
        totals = weights.sum(axis=1)
        learns = (totals > 0) & ~held
        numbers = self.numbers.copy()
        collapsed = np.zeros(len(numbers), bool)
        if not learns.any():
            return Estimate(numbers, collapsed)
        with np.errstate(divide="ignore", over="ignore", invalid="ignore"):
            estimates = self.estimate(values, weights / totals[:, None])
        floors = self.floors(values)
        for column, parameter in enumerate(self.parameters):
            floor = floors.get(parameter.name, -np.inf)
            estimate = np.maximum(estimates[parameter.name], floor)
            # Data that is all alike can ask for what is out of range, such as an sd of 0.
            is_allowed = parameter.allows(estimate)
            np.copyto(numbers[:, column], estimate, where=learns & is_allowed)
            collapsed |= (estimate == floor) | ~is_allowed
        return Estimate(numbers, collapsed & learns)

    def draw(self, states: np.ndarray, shares: np.ndarray) -> np.ndarray:
        drawn = np.empty(len(states))
        for state in np.unique(states).tolist():
            is_here = states == state
            # A share of exactly 0 may have no finite quantile.
            drawn[is_here] = self.quantiles(state, np.maximum(shares[is_here], 2.0**-54))
        return drawn

    def blank(self, states: tuple[str, ...], is_silent: np.ndarray) -> Self:
        emitting = self.is_silent.argmin()
        alike = {name: np.where(is_silent, np.nan, numbers[emitting]) for name, numbers in self.arguments.items()}
        return type(self)(states, **alike)

    def randomised(self, random: np.random.Generator, held: np.ndarray, observations: np.ndarray | None) -> np.ndarray:
        """The sorted observations are cut at random places, and each state is fitted to one stretch."""
        emitting = np.flatnonzero(~self.is_silent)
        if observations is None:
            states = np.repeat(emitting, TYPICAL_VALUES)
            observations = self.draw(states, random.random(len(states)))
        values = np.sort(observations[~np.isnan(observations)]).astype(float)
        cuts = np.sort(random.random(len(emitting) - 1)) * len(values)
        owners = emitting[np.searchsorted(cuts, np.arange(len(values)))]
        weights = np.zeros((len(self.is_silent), len(values)))
        weights[emitting] = BACKGROUND_WEIGHT
        weights[owners, np.arange(len(values))] = 1
        return self.reestimated(values, weights, held, pseudocount=0).numbers
