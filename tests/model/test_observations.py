import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hmmviz.model.observations import as_text, encode

LUNCH, DIE = ("Burger", "Ice-cream", "Soda"), tuple("123456")


@pytest.mark.parametrize(
    ("names", "typed", "codes"),
    [
        *((LUNCH, text, [0, 1, 2]) for text in ("Burger Ice-cream Soda", "burger, ice-cream, soda", "B I S", "B-I-S")),
        *((LUNCH, text, [0, 1, 2]) for text in ("BIS", "Burger-Ice-cream-Soda", "B → I -> S", str(list(LUNCH)))),
        (LUNCH, "Burger ? Soda", [0, 3, 2]),
        (LUNCH, np.array([2, 0]), [2, 0]),
        (LUNCH, ["Soda", None], [2, 3]),
        (("H", "T"), "HHtH", [0, 0, 1, 0]),
        (DIE, "3 1 3", [2, 0, 2]),
        (DIE, np.array([6, 1]), [5, 0]),
        (("10", "5"), [5, 10], [1, 0]),
        (("-1", "1"), "-1 1 -1", [0, 1, 0]),
        (("rain", "light rain", "sun"), "Light rain rain, sun", [1, 0, 2]),
        (tuple("ACGT"), "acgN", [0, 1, 2, 4]),
    ],
)
def test_observations_as_people_type_them(names, typed, codes):
    assert encode(names, typed).tolist() == codes


@pytest.mark.parametrize(
    ("names", "typed", "cause"),
    [
        (LUNCH, "Burger Sodda", "“Sodda” at position 2. Did you mean “Soda”"),
        (("H", "T"), "HH THXH", "“X” at position 5"),
        (("Sun", "Snow"), "S", "could be “Sun” or “Snow”"),
        (("10", "20"), "1", "Unknown symbol “1”"),
        (DIE, np.array([1, 0]), "“0” at position 2"),
        (LUNCH, [0, 3], "run from 0 to 2"),
        (LUNCH, [["Soda"]], "one sequence"),
    ],
)
def test_an_unknown_symbol_is_named_with_its_position(names, typed, cause):
    with pytest.raises(ValueError, match=cause):
        encode(names, typed)


@given(
    st.lists(st.text("aAb1 ,;-.'", min_size=1, max_size=4).map(str.strip).filter(bool), min_size=1, unique=True),
    st.data(),
)
def test_written_sequences_read_back_whatever_the_names(names, data):
    codes = data.draw(st.lists(st.integers(0, len(names)), max_size=30))
    assert encode(tuple(names), as_text(names, np.array(codes, int))).tolist() == codes
