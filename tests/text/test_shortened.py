import math
import random
from fractions import Fraction

import pytest

from hmmviz.text.numbers import at_a_glance, in_ascii, shortened


@pytest.mark.parametrize(
    ("value", "characters", "text"),
    [
        (2.061153e-9, 9, "2.06×10⁻⁹"),
        (2.061153e-9, 30, "2.06115×10⁻⁹"),
        (2.061153e-9, 7, "2×10⁻⁹"),
        (2.061153e-9, 3, "2×10⁻⁹"),
        (0.0000123, 6, "1×10⁻⁵"),
        (0.0000123, 9, "0.0000123"),
        (0.025176, 6, "0.0252"),
        (-0.025176, 6, "−0.025"),
        (123_456_789, 7, "1.2×10⁸"),
        (0.9999, 6, "0.9999"),
        (0.9999, 5, "0.999"),
        (1 - Fraction(1, 10**30), 20, "0.999999"),
        (0.99, 1, "0.9"),
        (Fraction(1, 6), 3, "1/6"),
        (Fraction(100, 701), 6, "0.1427"),
        (Fraction(1, 4), 6, "0.25"),
        (Fraction(3, 10**400), 9, "3×10⁻⁴⁰⁰"),
        (0, 1, "0"),
        (1, 1, "1"),
        (math.inf, 4, "∞"),
    ],
)
def test_as_many_digits_as_fit(value, characters, text):
    assert shortened(value, characters) == text


def test_any_probability_fits_and_keeps_its_size():
    for seed in range(500):
        rng = random.Random(seed)
        small = rng.random() * 10.0 ** -rng.randint(0, 14)
        characters = rng.randint(9, 12)
        for value in (small, 1 - small / 2):
            text = shortened(value, characters)
            read = float(in_ascii(text))
            assert len(text) <= characters, seed
            assert read == pytest.approx(value, rel=0.05, abs=0), seed
            assert read < 1 or value == 1, seed


def test_what_training_leaves_of_a_zero_reads_nearly_zero():
    assert [at_a_glance(value, 3) for value in (4.5e-57, 0, 1e-9, 0.12345)] == ["≈0", "0", "1×10⁻⁹", "0.123"]
