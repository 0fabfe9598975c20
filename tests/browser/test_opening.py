"""Open, in the browser: files that are dropped, chosen or pasted."""

from itertools import cycle

import pytest
from playwright.sync_api import expect

from hmmviz.files.model_file import load_work
from hmmviz.model.work import Work
from tests.files.read.expected import EXPECTED, SAVED, assert_is, cases, sequences_in
from tests.files.read.writers import model_of


def paste(app, data):
    app.press("Open")
    app.page.get_by_label("Or paste it").fill(data.decode("cp1252"))
    app.press("Read it")


def doors(app, names):
    """Each file with a way in. They take turns, but a workbook cannot be pasted."""
    for name, enter in zip(names, cycle([app.drop, app.upload, lambda data: paste(app, data)])):
        yield name, app.drop if name.endswith(".xlsx") else enter


def saved_work(app):
    return load_work(app.download(app.button("Save").click))


def used(app, enter, name):
    enter((SAVED / name).read_bytes())
    app.press("Use it")
    return saved_work(app)


def test_every_saved_model_and_matrix(app):
    app.open()
    for name, enter in doors(app, cases("model") + cases("matrix")):
        app.follow("lunch")
        model = used(app, enter, name).model
        if "model" in EXPECTED[name]:
            assert_is(model, EXPECTED[name]["model"])
        else:
            assert model.transitions.tolist() == EXPECTED[name]["matrix"], name


def test_every_saved_sequence(app):
    app.open()
    for name, enter in doors(app, cases("sequences")):
        app.follow(Work(model_of(EXPECTED[name]["symbols"])))
        assert sequences_in(used(app, enter, name)) == EXPECTED[name]["sequences"], name


def test_every_saved_refusal_names_its_cause_and_changes_nothing(app):
    before = Work(model_of(["hum", "click"]))
    app.open(before)
    for name in cases("refusal_names"):
        app.drop((SAVED / name).read_bytes())
        expect(app.page.locator("body")).to_contain_text(EXPECTED[name]["refusal_names"])
        expect(app.button("Use it")).to_have_count(0)
    app.page.keyboard.press("Escape")
    assert saved_work(app.settle()) == before


@pytest.mark.parametrize(("data", "note"), [(b"0,9;0,25\n0,1;0,75", "Transposed the"), (b"9,1\n1,3", "by its sum.")])
def test_a_matrix_is_mended_with_a_note_and_can_go_into_this_model(app, data, note):
    app.open().upload(data)
    expect(app.page.get_by_text(note)).to_be_visible()
    expect(app.cell("Transitions: Thirsty, Hungry")).to_have_value("0.8")
    app.press("Transitions of this model", role="radio")
    app.press("Use it")
    expect(app.cell("Transitions: Thirsty, Hungry")).to_have_value("0.25")


def test_a_series_goes_to_learn_with_its_years_and_gaps(app):
    rows = "".join(f"{1871 + year};{flow}\n" for year, flow in enumerate(["1120,5", "", "963", "1210", "NA", "813"]))
    app.open().drop(f"The Nile at Aswan;\nyear;flow\n{rows}".encode())
    app.press("Fit a model")
    app.page.wait_for_url("**/learn?*")
    work = saved_work(app.settle())
    assert (work.model.family.name, work.record.observations) == ("gaussian", "1120.5 ? 963 1210 ? 813")
    assert work.record.time_labels(work.model)[::5] == ("1871", "1876")
