import pytest

from hmmviz import InputError
from hmmviz.files.read.paste import pasted_cells

WEATHER = ("Sunny", "Cloudy", "Rainy")
DIE = tuple("123456")


def landed(text, rows=WEATHER, columns=WEATHER, corner=(0, 0), titles=()):
    """The grid with a dot in each cell that the paste leaves alone, and an underscore in each that it blanks."""
    cells = pasted_cells(text, rows, columns, corner, titles)
    lines = ([cells.get((i, j), ".") or "_" for j in range(len(columns))] for i in range(len(rows)))
    return " / ".join(map(" ".join, lines))


@pytest.mark.parametrize(
    ("text", "grid"),
    [
        ("0.9\t\t0.1\r\n", "0.9 _ 0.1 / . . . / . . ."),
        ("\t0.4\t0.6\n0.3\t\t0.7\n0.2\t0.8\t\n", "_ 0.4 0.6 / 0.3 _ 0.7 / 0.2 0.8 _"),
        ("\t0.4\t0.6\n\t\t\n\t0.8\t0.2\n", "_ 0.4 0.6 / _ _ _ / _ 0.8 0.2"),
        ("\t\t\n1\t0\t0\n\t\t\n", "_ _ _ / 1 0 0 / _ _ _"),
        ("0.1\n\n0.3\n", "0.1 . . / _ . . / 0.3 . ."),
        ("\n0.2\n\n", "_ . . / 0.2 . . / _ . ."),
        ("0\t1\n0.3\t0.7", "0 1 . / 0.3 0.7 . / . . ."),
        ("0,1\n1,0", "0 1 . / 1 0 . / . . ."),
        ("0,9\n0,1\n", "0,9 . . / 0,1 . . / . . ."),
        ("0,1\t0,9\r\n0,5\t0,5\r\n", "0,1 0,9 . / 0,5 0,5 . / . . ."),
        ("0,1;0,9", "0,1 0,9 . / . . . / . . ."),
        ("0.1, 0.9\n1/3, 2/3", "0.1 0.9 . / 1/3 2/3 . / . . ."),
        ("0.1,,0.9", "0.1 _ 0.9 / . . . / . . ."),
        ('"10%"\t"90%"\n', "10% 90% . / . . . / . . ."),
        ("0.1\toops\n0.2\t0.8", "0.1 oops . / 0.2 0.8 . / . . ."),
        ("Rainy\tCloudy\tSunny\n0.7\t0.2\t0.1", "0.1 0.2 0.7 / . . . / . . ."),
        ("\tRainy\tsunny\nCloudy\t0.7\t0.3\n", ". . . / 0.3 . 0.7 / . . ."),
        ("from\tRainy\tSunny\nCloudy\t0.7\t0.3\n", ". . . / 0.3 . 0.7 / . . ."),
        ("Rainy\t0.7\t0.3\nSunny\t\t1", "_ 1 . / . . . / 0.7 0.3 ."),
        ("      Rainy Sunny\nRainy   0.7   0.3", ". . . / . . . / 0.3 . 0.7"),
        *(
            (code, "0.1 0.9 . / 0.3 0.7 . / . . .")
            for code in (
                "0.1 0.9\n0.3 0.7\n\n",
                "0.1 0.9; 0.3 0.7",
                "A = [0.1, 0.9;\n 0.3, 0.7];",
                "A =\n\n    0.1    0.9\n    0.3    0.7\n\n",
                "[[0.1 0.9]\n [0.3 0.7]]",
                "array([[0.1, 0.9],\n       [0.3, 0.7]])",
                "     [,1] [,2]\n[1,]  0.1  0.9\n[2,]  0.3  0.7\n",
                "matrix(c(0.1, 0.3, 0.9, 0.7), nrow = 2)",
            )
        ),
    ],
)
def test_a_block_lands_cell_for_cell_or_by_name(text, grid):
    assert landed(text) == grid


def test_a_side_without_labels_starts_at_the_corner():
    assert landed("0.1\t0.2", corner=(2, 1)) == ". . . / . . . / . 0.1 0.2"
    assert landed("Rainy\tSunny\n0.1\t0.2", corner=(1, 2)) == ". . . / 0.2 . 0.1 / . . ."


@pytest.mark.parametrize(
    "text",
    [
        "0.5\n0.3\n0.2\n",
        "Rainy\t0.2\nSunny\t0.5\nCloudy\t0.3",
        "\tRainy\tSunny\tCloudy\nstart\t0.2\t0.5\t0.3",
        "\tRainy\tSunny\tCloudy\n\t0.2\t0.5\t0.3",
        "state\tp\nRainy\t0.2\nSunny\t0.5\nCloudy\t0.3",
        "[1] 0.5 0.3 0.2",
        "{'Rainy': 0.2, 'Sunny': 0.5, 'Cloudy': 0.3}",
    ],
)
def test_a_row_or_a_column_runs_along_the_start(text):
    assert landed(text, rows=[""]) == "0.5 0.3 0.2"


def test_numbers_are_labels_only_where_they_cannot_be_values():
    assert landed("6\t1\n0.5\t0.1", ("Fair", "Loaded"), DIE) == "0.1 . . . . 0.5 / . . . . . ."
    assert landed("0\t1\n1\t0", "01", "01") == "0 1 / 1 0"
    assert landed("\t1\n1\t", "01", "01") == "_ 1 / 1 _"
    assert landed("\t1\t0\n0\t0.1\t0.9\n1\t0.3\t0.7", "01", "01") == "0.9 0.1 / 0.7 0.3"


def test_a_trellis_by_its_titles_either_way_round():
    grid = {"rows": ("Hot", "Cold"), "columns": "123", "titles": ("1: a", "2: b", "3: a")}
    assert landed("\t3: a\nCold\t0.1", **grid) == ". . . / . . 0.1"
    assert landed("a\tb\ta\n0.1\t0.2\t0.3", **grid) == "0.1 0.2 0.3 / . . ."
    assert landed("t\tCold\tHot\n1\t0.1\t0.2\n2\t0.3\t0.4", **grid) == "0.2 0.4 . / 0.1 0.3 ."


def test_names_with_delimiters_stay_whole():
    names = ("cold, wet", "Dry day")
    assert landed("Dry day\tcold, wet\n0.1\t0.9", names, names) == "0.9 0.1 / . ."
    assert landed("Dry day\n0.1\n0.9", names, names) == ". 0.1 / . 0.9"


@pytest.mark.parametrize(
    ("text", "corner", "cause"),
    [
        ("0.1\t0.2\t0.7", (0, 1), "3 columns does not fit in the 2"),
        ("0.1\n0.2", (2, 0), "2 rows does not fit in the 1"),
        ("Sunny\tFoggy\n0.1\t0.9", (0, 0), "“Foggy” names none of the columns"),
        ("Foggy\t0.1\t0.9", (0, 0), "“Foggy” names none of the rows"),
        ("Sunny\tSunny\n0.1\t0.9", (0, 0), "same column"),
        ("A = [0.1 0.9; 0.3 0.7]'", (0, 0), "would have to be run"),
        ("A = [1 0]\nB = [0 1]", (0, 0), "several tables"),
    ],
)
def test_a_block_that_has_no_place_is_refused(text, corner, cause):
    with pytest.raises(InputError, match=cause):
        pasted_cells(text, WEATHER, WEATHER, corner)
