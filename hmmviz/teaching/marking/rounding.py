"""The honest ways of rounding along the way."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_DOWN, ROUND_HALF_UP, Decimal
from typing import Literal

from hmmviz.teaching.marking.bounds import ONE, Bounds
from hmmviz.teaching.marking.written import USUAL_PLACES, Written

Rounding = Callable[[Bounds], Bounds]
USUAL_DIGITS = 3


def unrounded(bounds: Bounds) -> Bounds:
    return bounds


def _to_places(value: Decimal, places: int, halves: str) -> Decimal:
    return value.scaleb(places).to_integral_value(halves).scaleb(-places)


@dataclass(frozen=True)
class Precision:
    """So many significant digits, or so many decimals, or either. With neither, nothing is rounded."""

    digits: int | None = None
    places: int | None = None

    @staticmethod
    def of(entries: Collection[Written]) -> "Precision":
        """The finest among these. Whoever writes a fraction is not rounding."""
        decimals = [entry for entry in entries if entry.places is not None]
        if not decimals or len(decimals) < len(entries):
            return Precision()
        digits = max(entry.digits for entry in decimals)
        return Precision(max(digits, 2), max(entry.places or 0 for entry in decimals))

    @property
    def unseen(self) -> "Precision":
        """For work that is not shown: an answer cut to two digits was still worked with three."""
        if self.digits is None or self.places is None:
            return self
        return Precision(max(self.digits, USUAL_DIGITS), max(self.places, USUAL_PLACES))

    def _places_for(self, value: Decimal) -> list[int]:
        places = [] if self.places is None else [self.places]
        if self.digits is not None:
            places.append(self.digits - 1 - value.adjusted())
        return places

    def maybe(self, bounds: Bounds) -> Bounds:
        """Rounded or not."""
        low, high = bounds.low, bounds.high
        for places in self._places_for(bounds.low):
            low = min(low, _to_places(bounds.low, places, ROUND_HALF_DOWN))
        for places in self._places_for(bounds.high):
            high = max(high, _to_places(bounds.high, places, ROUND_HALF_UP))
        return Bounds(low, high)

    def halves_up(self, bounds: Bounds) -> Bounds:
        return Bounds(self._rounded(bounds.low, ROUND_HALF_UP), self._rounded(bounds.high, ROUND_HALF_UP))

    def halves_either_way(self, bounds: Bounds) -> Bounds:
        return Bounds(self._rounded(bounds.low, ROUND_HALF_DOWN), self._rounded(bounds.high, ROUND_HALF_UP))

    def _rounded(self, value: Decimal, halves: str) -> Decimal:
        return _to_places(value, min(self._places_for(value)), halves)

    def blurred(self, bounds: Bounds) -> Bounds:
        """Off by as much as one rounding can be, for a number whose last digits cannot be known."""
        places = self._places_for(bounds.high)
        if not places or not bounds.high:
            return bounds
        return bounds.widened(Decimal(5).scaleb(-min(places) - 1))


@dataclass(frozen=True)
class Method:
    """One way to work a cell, which is itself always rounded.

    `products` says which products are: none, each whole term, or each step of a term, which starts from `first_factor`.
    The emission multiplies the sum of the terms, or with `emission_inside`, each term.
    """

    precision: Precision = Precision()
    rounded: Rounding = unrounded
    products: Literal["none", "terms", "steps"] = "none"
    rounds_sum: bool = False
    emission_inside: bool = False
    first_factor: int = 0

    def product(self, factors: Sequence[Bounds]) -> Bounds:
        if not factors:
            return ONE
        first = self.first_factor % len(factors)
        value, *others = *factors[first:], *factors[:first]
        for factor in others:
            value *= factor
            if self.products == "steps":
                value = self.rounded(value)
        return self.rounded(value) if self.products == "terms" else value


EXACT = Method()


def _orders(precision: Precision, rounded: Rounding) -> list[Method]:
    """Each step rounded, with each pair of a term's three factors multiplied first."""
    return [
        Method(precision, rounded, "steps", rounds_sum=True, emission_inside=first > 0, first_factor=first)
        for first in range(3)
    ]


def any_method(precision: Precision) -> list[Method]:
    """Between them, these bound every mixture of rounding and not rounding."""
    return [EXACT] if precision == Precision() else _orders(precision, precision.maybe)


def fine_methods(precision: Precision) -> list[Method]:
    """Likewise, but with products and sums rounded only to significant digits."""
    return _orders(precision, Precision(precision.digits).maybe) if precision.digits else []


def steady_methods(precision: Precision) -> Iterator[Method]:
    """The habits of someone who rounds at the same steps throughout."""
    for rounded in (precision.halves_up, precision.halves_either_way):
        yield Method(precision, rounded)
        yield Method(precision, rounded, rounds_sum=True)
        yield Method(precision, rounded, "terms")
        yield Method(precision, rounded, "terms", emission_inside=True)
        yield from _orders(precision, rounded)
