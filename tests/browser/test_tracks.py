"""What only a browser shows of the tracks: gestures, the cursor, and what is in view."""

import pytest

from hmmviz import HMM
from tests.views.tab import work_of

GUIDE = "node => node.querySelector('.js-plotly-plot').layout.meta.timeline"


class Tracks:
    def __init__(self, app):
        self.app = app
        self.page = app.page
        self.panel = app.panel("tracks")

    @property
    def times(self):
        self.app.settle()
        return self.panel.evaluate(GUIDE)["times"]

    def point(self, time, key="forward", down=0.75):
        guide = self.panel.evaluate(GUIDE)
        box = self.panel.locator(".hmm-timeline").bounding_box()
        (track,) = (track for track in guide["tracks"] if track["key"] == key)
        start, stop = guide["times"]
        x = guide["left"] + (time + 0.5 - start) / (stop - start) * guide["width"]
        return box["x"] + x, box["y"] + track["top"] + down * (track["bottom"] - track["top"])

    def drag(self, start, stop):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*stop, steps=2)
        self.page.mouse.up()


def test_the_mouse_and_the_keys_zoom_pan_and_pick(app):
    tracks = Tracks(app.open("casino"))
    page = app.page
    page.mouse.click(*tracks.point(57))
    assert tracks.times == [1, 301]
    assert "α57(Loaded)" in app.panel("arithmetic").inner_text()
    note = tracks.panel.locator(".hmm-cursor-note")
    page.mouse.move(*tracks.point(3, "viterbi", down=0.25))
    assert note.inner_text().splitlines()[:5] == [
        "3",
        "Observed: 5",
        "True: Fair",
        "Best path: Fair",
        "Forward, Fair: 82%",
    ]

    tracks.drag(tracks.point(41), tracks.point(80))
    assert tracks.times == [41, 81]
    page.keyboard.press("Shift+ArrowRight")
    assert tracks.times == [61, 101]
    page.keyboard.down("Shift")
    tracks.drag(tracks.point(70), tracks.point(80))
    page.keyboard.up("Shift")
    assert tracks.times == [51, 91]
    page.keyboard.press("+")
    assert tracks.times == [54, 74]
    page.keyboard.press("0")
    assert tracks.times == [1, 301]

    place = tracks.point(200)
    page.mouse.move(*place)
    for _ in range(4):
        page.mouse.wheel(0, -100)
    start, stop = tracks.times
    assert stop - start == pytest.approx(61, abs=1)
    assert tracks.point(200)[0] == pytest.approx(place[0], abs=15)
    assert tracks.panel.locator(".hmm-stand-in").is_hidden()
    page.mouse.dblclick(*place)
    assert tracks.times == [1, 301]

    # The last drawing stands in before Python answers.
    at_once = """node => {
      node.querySelector(".hmm-figure").dispatchEvent(new KeyboardEvent("keydown", { key: "+" }));
      const standIn = node.querySelector(".hmm-stand-in");
      return [standIn.querySelector("image").getBoundingClientRect().width / standIn.offsetWidth, standIn.hidden];
    }"""
    assert tracks.panel.evaluate(at_once) == [pytest.approx(2, abs=0.01), False]
    assert tracks.times == [76, 226]


def test_fingers_pinch_pan_and_tap_and_names_stay_text(visit):
    model = HMM(["<b>x</b>", "<img src=x.png>"], "HT", [1, 0], [[0.9, 0.1], [0.2, 0.8]], [[0.9, 0.1], [0.2, 0.8]])
    app = visit(has_touch=True).open(work_of(model, "HT" * 100))
    tracks = Tracks(app)
    screen = app.context.new_cdp_session(app.page)

    def swipe(starts, stops):
        places = [[tracks.point(time) for time in times] for times in (starts, stops)]
        for kind, fingers in zip(("touchStart", "touchMove", "touchEnd"), (*places, [])):
            points = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(fingers)]
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    swipe([90, 110], [60, 140])
    assert tracks.times == pytest.approx([76, 126], abs=1)
    start, stop = tracks.times
    swipe([110], [90])
    assert tracks.times == [start + 20, stop + 20]
    app.page.touchscreen.tap(*tracks.point(120))
    assert "α120(<img src=x.png>)" in app.settle().panel("arithmetic").inner_text()
    app.page.mouse.move(*tracks.point(121, down=0.25))
    assert "Forward, <b>x</b>: " in tracks.panel.locator(".hmm-cursor-note").inner_text()


def test_a_figure_out_of_view_catches_up_when_it_is_scrolled_to(visit):
    app = visit(width=1280, height=600).open("splice-site")
    app.type_in("Transitions: Exon, Exon", "0.77")
    assert app.panel("diagram").locator(".hmm-figure").bounding_box()["y"] > 600
    app.panel("diagram").scroll_into_view_if_needed()
    app.panel("diagram").locator("svg text", has_text="0.77").first.wait_for()


def test_a_presenter_never_scrolls_between_steps(visit):
    view = {"presenter": True, "step.tab": "viterbi", "step.by_column": True, "step.viterbi.cell": 21}
    app = visit(width=1280, height=720).open("profile", "step-through", view)
    top = app.panel("viterbi").bounding_box()["y"]
    for _ in range(3):
        app.page.keyboard.press("PageDown")
        box = app.settle().panel("step").bounding_box()
        assert 520 < box["y"] + box["height"] <= 720
        assert app.panel("viterbi").bounding_box()["y"] == top
