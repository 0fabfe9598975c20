"""Probabilities as people type them and as we show them."""

import math
import numbers
import re
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache

from hmmviz.model.errors import quoted

MAX_CHARACTERS = 400
MAX_EXPONENT = 999
READABLE_FRACTION = 10**12
ONE_WITH_FLOAT_NOISE = 1 + 1e-9

_DECIMAL = r"(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[+-]?\d+)?"
_NUMBER = re.compile(rf"([+-]?{_DECIMAL})(?:\s*/\s*({_DECIMAL}))?\s*(%?)", re.IGNORECASE)
_TIMES_TEN = re.compile(r"\s*[×x*·]\s*10\^?(?=[-+\d])")
_TYPOGRAPHY = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789")
_SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def parse_number(value: object) -> Fraction:
    """The exact value of `0.3`, `1/6`, `0,5`, `30%` or `1e-3`. A float means its shortest decimal."""
    if isinstance(value, Fraction):
        return value
    if isinstance(value, bool) or not isinstance(value, str | numbers.Real | Decimal):
        raise ValueError(f"{quoted(type(value).__name__ if isinstance(value, list | dict) else value)} is not a number")
    text = str(value).strip()
    if len(text) > MAX_CHARACTERS:
        raise ValueError(f"{quoted(text)} is past the limit of {MAX_CHARACTERS} characters in a number")
    match = _NUMBER.fullmatch(in_ascii(text))
    if not match:
        raise ValueError(f"{quoted(text)} is not a number; type 0.3, 1/6 or 30%")
    top, bottom, percent = match.groups()
    divisor = _decimal(bottom or "1") * (100 if percent else 1)
    if not divisor:
        raise ValueError(f"{quoted(text)} divides by zero")
    return _decimal(top) / divisor


def in_ascii(number: str) -> str:
    """`−2×10⁻³` as `-2e-3`."""
    return _TIMES_TEN.sub("e", number.translate(_TYPOGRAPHY))


def _decimal(text: str) -> Fraction:
    if abs(int(text.lower().partition("e")[2] or 0)) > MAX_EXPONENT:
        raise ValueError(f"the exponent of {quoted(text)} is past the limit of {MAX_EXPONENT}")
    return Fraction(text.replace(",", "."))


def parse_probability(value: object) -> Fraction:
    number = parse_number(value)
    if number < 0:
        raise ValueError(f"{quoted(value)} is negative; a probability is from 0 to 1")
    if number > ONE_WITH_FLOAT_NOISE:
        raise ValueError(f"{quoted(value)} is more than 1; a probability is from 0 to 1")
    if number and not float(number):
        raise ValueError(f"{quoted(value)} is below the limit of 5e-324; type 0 or a larger number")
    return number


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
