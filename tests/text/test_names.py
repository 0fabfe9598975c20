import pytest
from hypothesis import given
from hypothesis import strategies as st

from hmmviz.text.names import told_apart


@pytest.mark.parametrize(
    ("names", "labels"),
    [
        (["Hungry", "Ice-cream"], ["Hungry", "Ice-cr…"]),
        (["Long state name 9", "Long state name 10"], ["Lo…9", "Lo…10"]),
        (["Intermediate high", "Intermediate low", "Idle"], ["In…high", "In…low", "Idle"]),
        (["Upstream 1 of the gene", "Upstream 2 of the gene"], ["Up…1", "Up…2"]),
        (["Match1234"], ["Match…"]),
    ],
)
def test_shortened_names_show_where_they_differ(names, labels):
    assert told_apart(names, 7) == labels


@given(st.lists(st.text("ab1 ", min_size=1, max_size=14), unique=True, max_size=12), st.integers(3, 10))
def test_no_two_names_look_alike(names, characters):
    assert len(set(told_apart(names, characters))) == len(names)
