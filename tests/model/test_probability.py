import math
from fractions import Fraction as F

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hmmviz.model.probability import parse_probability
from hmmviz.text.numbers import exact_text, show, show_from_log, show_percent


@pytest.mark.parametrize(
    ("typed", "value"),
    [("0.3", "3/10"), ("1/6", "1/6"), ("0,5", "1/2"), ("30%", "3/10"), ("1e-3", "1/1000"), (" .5 ", "1/2"),
     (0.1, "1/10"), ("2.5×10⁻³", "1/400"), ("12,5 %", "1/8")],
)  # fmt: skip
def test_typed_values_are_exact(typed, value):
    assert parse_probability(typed) == F(value)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [("abc", "not a number"), ("1/0", "divides by zero"), ("-0.1", "negative"), ("1.2", "more than 1"),
     ("1e999999999", "exponent"), ("1e-400", "below the limit"), ("1" * 500, "limit"), (math.nan, "not a number"),
     (True, "not a number")],
)  # fmt: skip
def test_bad_values_name_the_cause(typed, cause):
    with pytest.raises(ValueError, match=cause):
        parse_probability(typed)


@given(st.fractions(0, 1, max_denominator=10**12))
def test_exact_text_reads_back(value):
    assert parse_probability(exact_text(value)) == value


def test_shown_numbers_round_as_people_do_and_are_never_falsely_zero():
    assert show(0.1 * 0.3 * 0.4115, 4) == "0.01235"
    assert show(F(1, 10**400)) == "1×10⁻⁴⁰⁰"
    assert show_from_log(math.log(2.5) - 5000 * math.log(10)) == "2.5×10⁻⁵⁰⁰⁰"
    assert show_from_log(-1000 * math.log(10)) == "1×10⁻¹⁰⁰⁰"
    assert [show_percent(share) for share in (1, 0.99999, 1e-9)] == ["100%", ">99.9%", "1×10⁻⁷%"]
