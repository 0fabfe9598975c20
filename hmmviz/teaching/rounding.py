"""Numbers as a student writes them, and the honest ways of rounding along the way."""

import math
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction

from hmmviz.model.probability import parse_number
from hmmviz.text.numbers import decimal_places

Rounding = Callable[[Fraction], Fraction]
FLOAT_NOISE = Fraction(1, 10**11)
# 0.1 is taken as 0.10, not as anything from 0.05 to 0.15.
FEWEST_PLACES = 2


@dataclass(frozen=True)
class Written:
    """`places` is how many decimals the value was rounded to, and None for a fraction, which is exact."""

    value: Fraction
    places: int | None

    @property
    def digits(self) -> int:
        return len(str(abs(round(self.value * Fraction(10) ** (self.places or 0)))))

    def matches(self, *candidates: Fraction) -> bool:
        """Whether this is a rounding of a value from the smallest candidate to the largest."""
        slack = 0 if self.places is None else Fraction(1, 2 * 10**self.places)
        low, high = min(candidates) * (1 - FLOAT_NOISE), max(candidates) * (1 + FLOAT_NOISE)
        return low - slack <= self.value <= high + slack


def written(entry: object) -> Written | None:
    """None for a blank."""
    if entry is None or entry != entry or not str(entry).strip():
        return None
    value = parse_number(entry)
    if isinstance(entry, Fraction) or "/" in str(entry):
        return Written(value, None)
    zeros = re.fullmatch(r"\s*\d*[.,](\d+)\s*", entry) if isinstance(entry, str) else None
    return Written(value, max(decimal_places(value) or 0, len(zeros[1]) if zeros else 0, FEWEST_PLACES))


def with_strict_zeros(entries: dict[object, Written | None]) -> dict[object, Written]:
    """A 0 says nothing of its rounding, so it is held to the finest among the other entries, or to exactness."""
    given = {place: entry for place, entry in entries.items() if entry}
    finest = max((entry.places or 0 for entry in given.values() if entry.value), default=0)
    return {
        place: entry if entry.value else Written(entry.value, max(finest, entry.places or 0) if finest else None)
        for place, entry in given.items()
    }


def _to_places(value: Fraction, places: int) -> Fraction:
    up, down = 10 ** max(places, 0), 10 ** max(-places, 0)
    whole = (2 * value.numerator * up + value.denominator * down) // (2 * value.denominator * down)
    return Fraction(whole * down, up)


def to_digits(digits: int) -> Rounding:
    def rounded(value: Fraction) -> Fraction:
        power = math.log10(abs(value.numerator) or 1) - math.log10(value.denominator)
        return _to_places(value, digits - 1 - math.floor(power + 1e-12))

    return rounded


def exact(value: Fraction) -> Fraction:
    return value


def roundings(entries: Iterable[Written]) -> list[Rounding]:
    """How someone who wrote these numbers may have rounded each product and sum."""
    decimals = [entry for entry in entries if entry.places is not None and entry.value]
    digits = max((entry.digits for entry in decimals), default=0)
    if not 0 < digits < 10:
        return [exact]
    places = max(entry.places or 0 for entry in decimals)
    by_digits = [to_digits(count) for count in range(max(digits, 2), max(digits, 2) + 2)]
    return [exact, *by_digits, lambda value: _to_places(value, places)]
