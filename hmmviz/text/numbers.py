"""Numbers as we show them."""

import math
import re
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache

READABLE_FRACTION = 10**12
_TIMES_TEN = re.compile(r"\s*[×x*·]\s*10\^?(?=[-+\d])")
_TYPOGRAPHY = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789")
_SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def in_ascii(number: str) -> str:
    """`−2×10⁻³` as `-2e-3`."""
    return _TIMES_TEN.sub("e", number.translate(_TYPOGRAPHY))


def decimal_places(value: Fraction) -> int | None:
    """How many places the value's decimal has, or None if it never ends."""
    rest, twos, fives = value.denominator, 0, 0
    while rest % 2 == 0:
        rest, twos = rest // 2, twos + 1
    while rest % 5 == 0:
        rest, fives = rest // 5, fives + 1
    return max(twos, fives) if rest == 1 else None


def exact_text(value: Fraction) -> str:
    """Text that reads back as exactly this value: a decimal if there is one, else a fraction."""
    text = repr(float(value)).removesuffix(".0")
    return text if Fraction(text) == value else str(value)


def log_of(value: Fraction | float) -> float:
    if not value:
        return -math.inf
    if isinstance(value, Fraction):
        return math.log(value.numerator) - math.log(value.denominator)
    return math.log(value)


def show(value: Fraction | float, digits: int = 6) -> str:
    """The value to `digits` significant digits, rounded as a person would."""
    if not value:
        return "0"
    if isinstance(value, Fraction) and abs(value.numerator.bit_length() - value.denominator.bit_length()) > 990:
        return ("−" if value < 0 else "") + show_from_log(log_of(abs(value)), digits)
    if not math.isfinite(value):
        return "–" if math.isnan(value) else "∞" if value > 0 else "−∞"
    return _rounded(float(value), 0, digits)


def show_from_log(log_value: float, digits: int = 6) -> str:
    """The probability whose natural log is given, however small it is."""
    if log_value == -math.inf:
        return "0"
    exponent = 0 if abs(log_value) < 600 else math.floor(log_value / math.log(10))
    return _rounded(math.exp(log_value - exponent * math.log(10)), exponent, digits)


@lru_cache(maxsize=20_000)
def _rounded(mantissa: float, exponent: int, digits: int) -> str:
    # Twelve digits first, so that float noise cannot turn an exact half downwards.
    number = Context(digits, ROUND_HALF_UP).normalize(Decimal(f"{mantissa:.11e}"))
    power = number.adjusted() + exponent
    if not exponent and -5 <= power < 9:
        return f"{number:f}".replace("-", "−")
    return f"{number.scaleb(-number.adjusted()):f}×10".replace("-", "−") + superscript(power)


def superscript(number: int) -> str:
    return str(number).translate(_SUPERSCRIPT)


def show_parameter(value: Fraction, digits: int = 6) -> str:
    """A model's entry: `1/6` stays a fraction, and anything else is a decimal."""
    return str(value) if value.denominator < 1000 and decimal_places(value) is None else show(value, digits)


def show_log(log_value: float, base: float = math.e, digits: int = 6) -> str:
    """A natural log in another base, with at least two decimals however large it is."""
    value = log_value / math.log(base)
    if not math.isfinite(value):
        return show(value)
    return show(round(value, 12), max(digits, len(f"{abs(value):.0f}") + 2))


def show_percent(share: float) -> str:
    """A share that reads 0% or 100% only when it is that."""
    return ">99.9%" if 0.9995 <= share < 1 - 1e-12 else show(100 * share, 3) + "%"


def is_readable(value: Fraction) -> bool:
    return max(value.numerator, value.denominator) < READABLE_FRACTION
