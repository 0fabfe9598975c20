"""Numbers as we show them."""

import math
import re
from collections.abc import Iterator
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache

MOST_DIGITS = 6
# More would be the noise of floats.
SURE_DIGITS = 12
READABLE_FRACTION = 10**12
NEGLIGIBLE = 1e-12
NEARLY_ZERO = "≈0"
_SIMPLE_DENOMINATOR = 1000
# Numbers of these powers of ten are written out in full.
_PLAIN_POWERS = range(-5, 9)
# Floats reach 2 ** ±1022 and e ** ±708. These stay well inside.
_FLOAT_BITS = 990
_FLOAT_LOG = 600
_FLOAT_NOISE = 1e-12
_TIMES_TEN = re.compile(r"\s*[×x*·]\s*10\^?(?=[-+\d])")
_TYPOGRAPHY = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789")
_SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def in_ascii(number: str) -> str:
    """`−2×10⁻³` as `-2e-3`."""
    return _TIMES_TEN.sub("e", number.translate(_TYPOGRAPHY))


def decimal_places(value: Fraction) -> int | None:
    """How many places the value's decimal has, or None if it never ends."""
    rest = value.denominator
    powers = {2: 0, 5: 0}
    for prime in powers:
        while rest % prime == 0:
            rest //= prime
            powers[prime] += 1
    return max(powers.values()) if rest == 1 else None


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


def show(value: Fraction | float, digits: int = MOST_DIGITS) -> str:
    """The value to `digits` significant digits, rounded as a person would."""
    if not value:
        return "0"
    if isinstance(value, Fraction) and _is_past_floats(value):
        sign = "−" if value < 0 else ""
        return sign + show_from_log(log_of(abs(value)), digits)
    if math.isnan(value):
        return "–"
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    return _rounded(float(value), exponent=0, digits=digits)


def digits_beside(value: float, spread: float, digits: int = MOST_DIGITS) -> int:
    """So many significant digits, or as many more as reach the spread's second: 1013.25 ± 0.4 needs six."""
    if not (0 < abs(value) < math.inf and 0 < spread < math.inf):
        return digits
    needed = math.floor(math.log10(abs(value))) - math.floor(math.log10(spread)) + 2
    return min(max(digits, needed), SURE_DIGITS)


def show_beside(value: float, spread: float, digits: int = MOST_DIGITS) -> str:
    """A value whose like are about `spread` apart, which may be far less than their size."""
    return show(value, digits_beside(value, spread, digits))


def is_negligible(probability: Fraction | float) -> bool:
    """Training leaves such remains where it means 0. They are not 0, since a path may still use them."""
    return 0 < probability < NEGLIGIBLE


def at_a_glance(probability: Fraction | float, digits: int = MOST_DIGITS) -> str:
    """For a diagram or a table: 4.5×10⁻⁵⁷ reads ≈0."""
    return NEARLY_ZERO if is_negligible(probability) else show(probability, digits)


def _is_past_floats(value: Fraction) -> bool:
    return abs(value.numerator.bit_length() - value.denominator.bit_length()) > _FLOAT_BITS


def show_from_log(log_value: float, digits: int = MOST_DIGITS) -> str:
    """The probability whose natural log is given, however small it is."""
    if log_value == -math.inf:
        return "0"
    exponent = 0 if abs(log_value) < _FLOAT_LOG else math.floor(log_value / math.log(10))
    mantissa = math.exp(log_value - exponent * math.log(10))
    return _rounded(mantissa, exponent, digits)


@lru_cache(maxsize=20_000)
def _rounded(mantissa: float, exponent: int, digits: int) -> str:
    # Twelve digits first, so that float noise cannot turn an exact half downwards.
    number = Context(digits, ROUND_HALF_UP).normalize(Decimal(f"{mantissa:.11e}"))
    if not exponent and number.adjusted() in _PLAIN_POWERS:
        return f"{number:f}".replace("-", "−")
    return _scientific(number, exponent)


def _scientific(number: Decimal, exponent: int = 0) -> str:
    """Of number × 10 ** exponent."""
    mantissa = f"{number.scaleb(-number.adjusted()).normalize():f}".replace("-", "−")
    return f"{mantissa}×10{superscript(number.adjusted() + exponent)}"


def as_operand(number: str) -> str:
    """After a sign of arithmetic, a negative number needs brackets."""
    return f"({number})" if number.startswith("−") else number


def as_base(number: str) -> str:
    """Under an exponent, all but a plain decimal needs brackets."""
    return number if number.replace(".", "").isdecimal() else f"({number})"


def superscript(number: int) -> str:
    return str(number).translate(_SUPERSCRIPT)


def show_parameter(value: Fraction, digits: int = MOST_DIGITS) -> str:
    """A model's entry: `1/6` stays a fraction, and anything else is a decimal."""
    return str(value) if _stays_a_fraction(value) else show(value, digits)


def _stays_a_fraction(value: Fraction) -> bool:
    return value.denominator < _SIMPLE_DENOMINATOR and decimal_places(value) is None


def shortened(value: Fraction | float, characters: int, most_digits: int = MOST_DIGITS) -> str:
    """The value with as many significant digits as fit in so many characters. `1/6` stays a fraction if it fits.

    It is never cut: if not even one digit fits, the text is too long. Only 0 reads 0, and nothing below 1 reads 1.
    """
    texts = []
    for text in _spellings(value, most_digits):
        if len(text) <= characters:
            return text
        texts.append(text)
    return min(texts, key=len)


def _spellings(value: Fraction | float, most_digits: int) -> Iterator[str]:
    """From the most exact to the least."""
    if isinstance(value, Fraction) and _stays_a_fraction(value):
        yield str(value)
    for digits in range(most_digits, 0, -1):
        text = show(value, digits)
        if text == "1" and value < 1:
            yield "0." + "9" * digits
            continue
        yield text
        if value and "×" not in text and math.isfinite(value):
            yield _scientific(Decimal(in_ascii(text)))


def show_log(log_value: float, base: float = math.e, digits: int = MOST_DIGITS) -> str:
    """A natural log in another base, with at least two decimals however large it is."""
    value = log_value / math.log(base)
    if not math.isfinite(value):
        return show(value)
    whole_digits = len(f"{abs(value):.0f}")
    return show(round(value, 12), max(digits, whole_digits + 2))


def show_percent(share: float) -> str:
    """A share that reads 0% or 100% only when it is that."""
    if 0.9995 <= share < 1 - _FLOAT_NOISE:
        return ">99.9%"
    return show(100 * share, digits=3) + "%"


def is_readable(value: Fraction) -> bool:
    return max(value.numerator, value.denominator) < READABLE_FRACTION
