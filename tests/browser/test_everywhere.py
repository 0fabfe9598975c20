"""The fixtures fail any test that meets an exception, a console error or an outside request."""

import random

import pytest
from playwright.sync_api import expect

from hmmviz import EXAMPLES
from hmmviz.model.work import Record, Work
from hmmviz.ui.shell import PAGES
from tests.browser.views import VIEWS
from tests.oracle import AWKWARD_NAMES, awkward_model

TYPED = ["0", "1", "0.5", "1/3", "30%", "0,9", "1e-9", "2", "x", ""]


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_example_on_every_page(visit, name):
    app = visit(color_scheme="dark" if len(name) % 2 else "light").open(name)
    for title in PAGES.values():
        app.go_to(title)
        expect(app.page.locator(".hmm-panel").first).to_be_visible()
        is_too_long_to_mark = name == "casino" and title == "Practice"
        expect(app.panel("message")).to_have_count(int(is_too_long_to_mark))


def test_awkward_names_stay_text_in_every_view(app):
    model = awkward_model()
    work = Work(model, (Record(", ".join(AWKWARD_NAMES[:3])),), title=AWKWARD_NAMES[0])
    for path, view in VIEWS:
        app.open(work, path, {**view, "cell": ["viterbi", 2, 0], "simulate.walk": 3})
        assert set(AWKWARD_NAMES) <= set(app.page.locator(".hmm-grids th").all_text_contents())
        expect(app.page.locator("[data-testid=stMain] :is(img, b, .katex)")).to_have_count(0)


@pytest.mark.parametrize(("width", "height"), [(390, 800), (1280, 720)])
def test_nothing_sticks_out_sideways(visit, width, height):
    app = visit(width=width, height=height).open("splice-site", view={"presenter": width > 400})
    for path in PAGES:
        app.open("splice-site", path.replace("explore", ""), {"presenter": width > 400})
        assert app.page.get_by_test_id("stMain").evaluate("(main) => main.scrollWidth <= main.clientWidth"), path


def test_a_random_walk_of_300_actions(app):
    rng, page = random.Random(8), app.open().page

    def any_of(selector):
        found = page.locator(selector).filter(visible=True).all()
        return rng.choice(found) if found else None

    def click(selector):
        if target := any_of(selector):
            target.dispatch_event("click")

    def type_in(selector, texts):
        if target := any_of(selector):
            target.fill(rng.choice(texts))
            target.press("Enter")

    def click_a_figure():
        if figure := any_of(".hmm-figure"):
            figure.scroll_into_view_if_needed()
            app.click_at(figure.bounding_box(), rng.random(), rng.random())

    def pick_an_option():
        if select := any_of(".hmm-controls select"):
            select.select_option(index=rng.randrange(select.locator("option").count()))

    def reshape():
        app.press(rng.choice(["States", "Symbols", "New"]))
        click("[data-testid=stPopoverBody] [data-testid=stButton] button")
        app.settle().page.keyboard.press("Escape")

    actions = [
        lambda: app.go_to(rng.choice(list(PAGES.values()))),
        lambda: click("[data-testid=stMain] [role=radio]"),
        lambda: type_in(".hmm-grids input", TYPED),
        lambda: type_in(".hmm-grids input", TYPED),
        lambda: type_in(".st-key-observations input", ["?", "? ? ? ?", "", "nonsense"]),
        lambda: app.press(rng.choice(["Sample", "Sample", "Undo", "Redo"])),
        lambda: app.choose("Example", rng.choice(["Lunch", "Birth", "Eddy", "A profile", "The drunkard", "Two coins"])),
        lambda: click(".hmm-player button, .hmm-controls button, .hmm-body button, .hmm-buttons button"),
        lambda: page.keyboard.press("PageDown"),
        click_a_figure,
        pick_an_option,
        reshape,
    ]
    for number in range(300):
        rng.choice(actions)()
        if (pause := page.get_by_role("button", name="Pause")).is_visible():
            pause.dispatch_event("click")
        assert not app.settle().problems, f"after action {number} at {page.url}"
