"""Interval arithmetic on probabilities, in decimals: a half is exactly a half, and nothing underflows."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import TypeVar

Key = TypeVar("Key")
_NOTHING = Decimal(0)


@dataclass(slots=True)
class Bounds:
    """The least and the most that a number can be. Neither is negative."""

    low: Decimal
    high: Decimal

    @staticmethod
    def at(value: Fraction) -> "Bounds":
        number = Decimal(value.numerator) / value.denominator
        return Bounds(number, number)

    def __add__(self, other: "Bounds") -> "Bounds":
        return Bounds(self.low + other.low, self.high + other.high)

    def __mul__(self, other: "Bounds") -> "Bounds":
        return Bounds(self.low * other.low, self.high * other.high)

    def __truediv__(self, other: "Bounds") -> "Bounds":
        """For a quotient that should be a probability: where the divisor may be 0, it may be as much as 1."""
        low = self.low / other.high if other.high else _NOTHING
        high = self.high / other.low if other.low else max(low, Decimal(1))
        return Bounds(low, high) if self.high else ZERO

    def share_of(self, whole: "Bounds") -> "Bounds":
        """This over a sum that includes it. That is tighter than a quotient, since the two move together."""
        if not self.high:
            return ZERO
        most_of_rest = max(whole.high - self.high, _NOTHING)
        least_of_rest = max(whole.low - self.low, _NOTHING)
        low = self.low / (self.low + most_of_rest) if self.low else _NOTHING
        return Bounds(low, self.high / (self.high + least_of_rest))

    def widened(self, margin: Decimal) -> "Bounds":
        return Bounds(max(self.low - margin, _NOTHING), self.high + margin)

    @property
    def width(self) -> Decimal:
        return self.high - self.low


ZERO = Bounds.at(Fraction(0))
ONE = Bounds.at(Fraction(1))


def total(parts: Iterable[Bounds]) -> Bounds:
    return sum(parts, ZERO)


def totals_by(parts: Iterable[tuple[Key, Bounds]]) -> defaultdict[Key, Bounds]:
    """The sum of the parts that have each key."""
    sums: defaultdict[Key, Bounds] = defaultdict(lambda: ZERO)
    for key, value in parts:
        sums[key] += value
    return sums


def largest(parts: list[Bounds]) -> Bounds:
    if not parts:
        return ZERO
    return Bounds(max(part.low for part in parts), max(part.high for part in parts))


def spanning(parts: list[Bounds]) -> Bounds:
    return Bounds(min(part.low for part in parts), max(part.high for part in parts))
