"""Matrices and whole models, as people's tools write them."""

import openpyxl
import pytest

from hmmviz import InputError, example, load_model, read_matrix
from hmmviz.files.read.opening import open_file
from hmmviz.model.work import Work
from tests.files.read.writers import saved, workbook

MOVES = [[0.9, 0.1], [0.3, 0.7]]
EMISSIONS = [[0.5, 0.4, 0.1], [0.1, 0.3, 0.6]]
LUNCH = Work(example("lunch"))


def loaded(text):
    """The library and Open must agree."""
    data = text.encode() if isinstance(text, str) else text
    model = load_model(data)
    assert open_file(data, LUNCH).work.model == model
    return model


@pytest.mark.parametrize(
    "text",
    [
        "P = [ .9 .1\n .3 .7 ];",
        ">> P = [0.9 0.1; 0.3 0.7]",
        ">> P\n\nP =\n\n    0.9000    0.1000\n    0.3000    0.7000\n",
        ">>> P\narray([[0.9, 0.1],\n       [0.3, 0.7]])",
        "In [3]: P\nOut[3]: \narray([[0.9, 0.1],\n       [0.3, 0.7]])",
        "[[0.9 0.1]\n [0.3 0.7]]",
        "P = [[Fraction(9, 10), Fraction(1, 10)], [3/10, 7/10]]",
        "P <- matrix(c(0.9, 0.3, 0.1, 0.7), 2)",
        "> P\n     [,1] [,2]\n[1,]  0.9  0.1\n[2,]  0.3  0.7\n> ",
        "2\n0.9 0.1\n0.3 0.7",
        "2 2\n0.9 0.1\n0.3 0.7",
        "# 2 states\n0.9,0.1,\n0.3,0.7,",
        "0,0.9,0.1\n1,0.3,0.7",
        "1,1,9\n1,2,1\n2,1,3\n2,2,7",
    ],
)
def test_a_chain_without_names(text):
    assert loaded(text).transitions.tolist() == MOVES


@pytest.mark.parametrize(
    "text",
    [
        '{"a": {"b": 0.1, "a": 0.9}, "\\u0062": {"a": 0.3, "b": 0.7}}',
        'P <- matrix(c(.9, .1, .3, .7), nrow=2, byrow=TRUE)\nrownames(P) <- colnames(P) <- c("a", "b")',
        'names <- c("a", "b")\nP <- matrix(c(.9, .3, .1, .7), 2)\nrownames(P) <- names',
        "> print(P)\n    a   b\na 0.9 0.1\nb 0.3 0.7",
        "      to\nfrom   a  b Sum\n  a    9  1  10\n  b    3  7  10\n  Sum 12  8  20",
        "col_0  a  b\nrow_0      \na      9  1\nb      3  7",
        "next     a  b\nweather      \na        9  1\nb        3  7",
        "Count of day,Column Labels,,\nRow Labels,a,b,Grand Total\na,9,1,10\nb,3,7,10\nGrand Total,12,8,20",
        ",a,b,Gesamtergebnis\na,9,1,10\nb,3,7,10\nGesamtergebnis,12,8,20",
        ",a,b,Total\na,0.9,0.1,1\nb,0.3,0.7,1",
        ",,To,\n,,a,b\nFrom,a,0.9,0.1\n,b,0.3,0.7",
        "| | a | b |\n|---|---|---|\n| a | 90% | 10% |\n| b | 30% | 70% |",
        ",Unnamed: 0,a,b\n0,a,0.9,0.1\n1,b,0.3,0.7",
        "a: 0.9 0.1\nb: 0.3 0.7",
        "a -> a 0.9\na -> b 0.1\nb -> a 0.3\nb -> b 0.7",
        "source,target,weight\na,a,9\na,b,1\nb,a,3\nb,b,7",
        '"","Var1","Var2","Freq"\n"1","a","a",9\n"2","b","a",3\n"3","a","b",1\n"4","b","b",7',
    ],
)
def test_a_chain_with_names(text):
    chain = loaded(text)
    assert (chain.states, chain.transitions.tolist(), chain.initial.tolist()) == (("a", "b"), MOVES, [0.5, 0.5])


@pytest.mark.parametrize(
    "text",
    [
        "0.6 0.4\n\n0.9 0.1\n0.3 0.7\n\n0.5 0.4 0.1\n0.1 0.3 0.6",
        "initial: 2\n.6 .4\n\ntransition: 2\n.9 .1\n.3 .7\n\nobservation: 3\n.5 .1\n.4 .3\n.1 .6",
        "pi = [.6 .4];\nTRANS = [.9 .1; .3 .7];\nEMIS = [.5 .4 .1;...\n.1 .3 .6];\n[x, z] = hmmgenerate(9);",
        "m = hmm.CategoricalHMM(n_components=2)\nm.startprob_ = np.array([.6, .4])\n"
        "m.transmat_ = np.array([[.9, .1], [.3, .7]])\nm.emissionprob_ = np.array([[.5, .4, .1], [.1, .3, .6]])",
        '{"A": [[0.9, 0.1], [0.3, 0.7]], "pi": [0.6, 0.4], "B": [[0.5, 0.4, 0.1], [0.1, 0.3, 0.6]],'
        ' "observations": {"x": 0, "y": 1, "z": 2}}',
        "Transition matrix:\n[[0.9 0.1]\n [0.3 0.7]]\nEmissions:\n[[0.5 0.4 0.1]\n [0.1 0.3 0.6]]\nStart: [0.6 0.4]",
        "Transitions,,,,Emissions,,,\n,H,C,,,x,y,z\n<s>,.6,.4,,H,.5,.4,.1\nH,.9,.1,,C,.1,.3,.6\nC,.3,.7,,,,,",
        ",<s>,H,C\n<s>,0,.6,.4\nH,0,.9,.1\nC,0,.3,.7\n\n,H,C\nx,.5,.1\ny,.4,.3\nz,.1,.6",
    ],
)
def test_a_whole_hmm(text):
    model = loaded(text)
    assert (model.initial.tolist(), model.transitions.tolist()) == ([0.6, 0.4], MOVES)
    assert model.emissions.tolist() == EMISSIONS


@pytest.mark.parametrize(
    "text",
    [
        ",a,b,c\na,.5,.5,0\nb,0,.5,.5",
        ",a,b,c\na,.5,.5,\nb,,.5,.5\nc,NA,NA,NA",
        "from,to\na,a\na,b\nb,b\nb,c",
    ],
)
def test_a_state_with_no_row_absorbs(text):
    assert loaded(text).transitions.tolist() == [[0.5, 0.5, 0], [0, 0.5, 0.5], [0, 0, 1]]
    assert "No step leaves “c”: absorbing." in open_file(text.encode(), LUNCH).notes


def test_an_edge_list_has_one_state_for_all_spellings_of_a_name():
    chain = loaded("from,to,n\nÉté,été,9\nE\u0301te\u0301,Hiver,1\nhiver,Été,3\nHIVER,Hiver,7")
    assert (chain.states, chain.transitions.tolist()) == (("Été", "Hiver"), MOVES)


def test_a_start_row_is_the_start():
    assert loaded("from,to,p\nStart,a,1\na,a,.5\na,b,.5\nb,a,1").initial.tolist() == [1, 0]
    model = loaded(",Begin,H,End\nBegin,0,1,0\nH,0,.9,.1\nEnd,0,0,0\n\n,x,y\nH,.2,.8")
    assert (model.initial.tolist(), model.is_silent.tolist()) == ([1, 0, 0], [True, False, True])


@pytest.mark.parametrize(
    ("text", "states"),
    [
        ("        toS1 toS2\nfromS1  0.9  0.1\nfromS2  0.3  0.7", ("S1", "S2")),
        (",Next phase 0,Next phase 1\nCurrent phase 0,.9,.1\nCurrent phase 1,.3,.7", ("phase 0", "phase 1")),
        (",From a,From b\nTo a,.9,.3\nTo b,.1,.7", ("a", "b")),
    ],
)
def test_words_for_the_direction_are_no_part_of_the_names(text, states):
    chain = loaded(text)
    assert (chain.states, chain.transitions.tolist()) == (states, MOVES)


def test_a_symbol_may_be_named_like_a_state():
    model = loaded("\tM\tE\nM\t.5\t.5\nE\t0\t0\n--------\n\tC\tD\tE\nM\t.5\t.25\t.25\nE\t0\t0\t0")
    assert (model.symbols, model.is_end.tolist()) == (("C", "D", "E"), [False, True])


def test_a_state_may_be_named_like_a_total():
    assert loaded(",Some,All\nSome,9,1\nAll,3,7").transitions.tolist() == MOVES
    assert loaded(",Some,All\nSome,.5,.5\nAll,.5,.5").states == ("Some", "All")


def test_rows_of_small_numbers_are_no_edges_and_no_index():
    assert read_matrix(b"3 1 6\n2 2 4").values.tolist() == [[3, 1, 6], [2, 2, 4]]
    assert read_matrix(b"0,.5,.5\n1,0,0").values.tolist() == [[0, 0.5, 0.5], [1, 0, 0]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (",a,b,Zusammen\na,9,1,10\nb,3,7,10", "“Zusammen” is the sum of the others"),
        ("0.9,0.3\n0.1,0.7", "columns of the transitions sum to 1"),
        ("0.7 0.3\n0.4 0.6\n\n0.9 0.1\n0.2 0.8", "Several tables could be the transitions"),
        (",a,b\na,0.9,0.1\nbb,0.3,0.7", "row “bb” has no column"),
        (",a,b\na,-0.1,-2.3\nb,-1.2,-0.36", "neither a probability nor a count"),
        ("P = np.array([[0.9, 0.3], [0.1, 0.7]]).T", "would have to be run"),
        ("P = [[0.9, 0.1], [0.3, 0.7]]\nP[0][0] = 1", "may change “P”"),
        ("P <- matrix(c(.9, .3, .1, .7), 2)\ndiag(P) <- 0", "may change “P”"),
        ("P <- rbind(rep(0.5, 2), c(1, 0))", "“rep” are not spelled out"),
        ("P = [[__import__('os').getpid(), 1], [1, 0]]", "never run"),
        ("[[0.1 0.2 ... 0.3]\n ...\n [0.1 0.2 ... 0.3]]", "leaves out values"),
        ("P =\n\n   1.0e-03 *\n\n    0.9    0.1\n    0.3    0.7", "scaled"),
    ],
)
def test_a_doubt_is_an_error_in_the_library(text, cause):
    with pytest.raises(InputError, match=cause):
        load_model(text.encode())


def test_a_formula_without_a_stored_value_is_no_zero():
    with pytest.raises(InputError, match="B1 of “Sheet” holds a formula with no stored value"):
        read_matrix(workbook([[0.9, "=1-A1"], [0.3, 0.7]]))


def test_a_hidden_sheet_is_skipped_with_a_note():
    book = openpyxl.Workbook()
    book.active.append([1])
    book.active.sheet_state = "hidden"
    shown = book.create_sheet("Shown")
    for row in MOVES:
        shown.append(row)
    offer = open_file(saved(book), LUNCH)
    assert offer.work.model.transitions.tolist() == MOVES
    assert "Skipped the hidden sheet “Sheet”." in offer.notes


@pytest.mark.parametrize(
    "text",
    [
        ",Total,a,b\nTotal,20,12,8\na,10,9,1\nb,10,3,7",
        ",a,b,\na,0.9,0.1,1\nb,0.3,0.7,1",
        "Row Labels,a,b,(blank),Grand Total\na,9,1,,10\nb,3,7,1,11\n(blank),,,,\nGrand Total,12,8,1,21",
        "times,from,to\n9,a,a\n1,a,b\n3,b,a\n7,b,b",
        "from,to,pct,remark\na,a,90,x\na,b,10,y\nb,a,30,z\nb,b,70,w\nTotal,,200,",
        "a -> a : 0.9\na -> b : 0.1\nb -> a : 0.3\nb -> b : 0.7",
        "           a      b\n          ___    ___\n\n    a     0.9    0.1\n    b     0.3    0.7",
        "P = pd.DataFrame({'a': [.9, .3], 'b': [.1, .7]}, index=['a', 'b'])",
        "to/from,a,b\na,9,3\nb,1,7",
    ],
)
def test_what_stands_around_a_chain_is_no_part_of_it(text):
    model = loaded(text)
    assert model.states == ("a", "b")
    assert model.transitions.tolist() == MOVES


@pytest.mark.parametrize(
    "text", ["2\n0,9 0,1\n0,3 0,7", "P =\n\n  Column 1\n\n  0.9\n  0.3\n\n  Column 2\n\n  0.1\n  0.7\n"]
)
def test_a_chain_under_its_size_or_in_parts(text):
    assert loaded(text).transitions.tolist() == MOVES


def test_the_arguments_of_init_hmm_go_by_position():
    model = loaded(
        'hmm = initHMM(c("a", "b"), c("x", "y"), c(.2, .8), matrix(c(.9, .3, .1, .7), 2), matrix(c(1, .4, 0, .6), 2))'
    )
    assert (model.states, model.symbols) == (("a", "b"), ("x", "y"))
    assert model.initial.tolist() == [0.2, 0.8]
    assert model.transitions.tolist() == MOVES
    assert model.emissions.tolist() == [[1, 0], [0.4, 0.6]]


def test_a_sheet_of_observations_beside_the_model_is_skipped():
    book = openpyxl.Workbook()
    for row in MOVES:
        book.active.append(row)
    observations = book.create_sheet("Data")
    for row in (["day", "obs"], [1, "x"], [2, "y"]):
        observations.append(row)
    assert load_model(saved(book)).transitions.tolist() == MOVES


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (",a,b\na,90,30\nb,10,70", "columns of the transitions sum to 100"),
        ("next,a,b\na,9,3\nb,1,7", "may head the rows or the columns"),
        ("9,1,10\n3,7,10\n12,8,20", "The last column is the sum"),
        ("Start state: b\n,a,b\na,0.9,0.1\nb,0.3,0.7", "Line 1 gives the start in words"),
        (",a,b\na,0.9,0.1\nb,0.3,0.7\n\nStart in b", "Line 5 gives the start in words"),
    ],
)
def test_open_goes_on_where_the_library_doubts(text, cause):
    with pytest.raises(InputError, match=cause):
        load_model(text.encode())
    assert open_file(text.encode(), LUNCH).work.model.transitions.tolist() == MOVES


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("P = [.9 .1; .3 .7];\nP(1,:) = [.5 .5];", "Line 2 may change “P”"),
        ("P = np.array([[.9, .1], [.3, .7]])\nnp.fill_diagonal(P, 0)", "Line 2 may change “P”"),
        ("P = [[.9, .1], [.3, .7]]\nfor i in range(2): P[i] = [.5, .5]", "Line 2 may change “P”"),
        ("A = np.array([[.9, .1], [.3, .7]])\nB = np.full((2, 3), 1/3)", "“B” are not spelled out"),
        ("m = Model([.2, .8], transitions=[[.9, .1], [.3, .7]])", "Name every argument"),
        ("Start\na,0.2\nb,0.8\n\nfrom,to,p\na,b,1\nb,a,1", "numbers above a list of steps"),
        ("from,to,men,women\na,b,3,4\nb,a,1,2", "could be in “men” or “women”"),
    ],
)
def test_numbers_that_would_be_lost_are_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        load_model(text.encode())
    with pytest.raises(InputError, match=cause):
        open_file(text.encode(), LUNCH)
