"""Numbers as a student writes them, and what their digits claim."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from numbers import Real

from hmmviz.model.probability import parse_number
from hmmviz.teaching.marking.bounds import Bounds, Key
from hmmviz.text.numbers import decimal_places

FLOAT_NOISE = Decimal("1e-11")
# 0.1 is taken as 0.10, not as anything from 0.05 to 0.15.
FEWEST_PLACES = 2
# And 0.02 as 0.020, since one digit in two decimals says too little.
USUAL_PLACES = 3
_PLAIN_DECIMAL = re.compile(r"\d*[.,](\d+)")


@dataclass(frozen=True)
class Written:
    """`places` is how many decimals the value was rounded to, and None if it is exact, as a fraction is."""

    value: Decimal
    places: int | None

    @property
    def digits(self) -> int:
        if self.places is None or not self.value:
            return 0
        return self.value.adjusted() + 1 + self.places

    @property
    def unit(self) -> Decimal:
        """One in the last place."""
        return Decimal(0) if self.places is None else Decimal(1).scaleb(-self.places)

    @property
    def before_rounding(self) -> Bounds:
        size = abs(self.value)
        return Bounds(size, size).widened(self.unit / 2)

    def matches(self, bounds: Bounds) -> bool:
        """Whether this is a rounding of a value within the bounds."""
        margin = self.unit / 2 + bounds.high * FLOAT_NOISE
        return self.value >= 0 and bounds.low - margin <= self.value <= bounds.high + margin


def written(entry: object) -> Written | None:
    """None for a blank."""
    text = str(entry).strip()
    is_nan = isinstance(entry, Real) and math.isnan(entry)
    if entry is None or is_nan or not text:
        return None
    fraction = parse_number(entry)
    value = Bounds.at(fraction).low
    if isinstance(entry, Fraction) or "/" in text:
        return Written(value, None)
    # Only text has trailing zeros that mean something.
    plain = _PLAIN_DECIMAL.fullmatch(text) if isinstance(entry, str) else None
    typed_places = len(plain[1]) if plain else 0
    return Written(value, max(decimal_places(fraction) or 0, typed_places, FEWEST_PLACES))


def read_together(entries: Mapping[Key, Written | None]) -> dict[Key, Written]:
    """The entries that are not blank, with the zeros that the others show to have been dropped."""
    given = {key: entry for key, entry in entries.items() if entry}
    finest = max((entry.places or 0 for entry in given.values() if entry.value), default=0)
    has_two_digits = any(entry.digits > 1 and entry.value < 1 for entry in given.values())
    fewest = FEWEST_PLACES if finest == FEWEST_PLACES and has_two_digits else USUAL_PLACES

    def as_meant(entry: Written) -> Written:
        if entry.places is None or entry.digits > 1:
            return entry
        if entry.value:
            return replace(entry, places=max(entry.places, fewest))
        if not finest and entry.places < USUAL_PLACES:
            # Nothing shows that this 0 was rounded, so it says "impossible".
            return replace(entry, places=None)
        return replace(entry, places=max(entry.places, fewest, finest))

    return {key: as_meant(entry) for key, entry in given.items()}
