import pytest
from playwright.sync_api import expect


def middle_of(app, name):
    box = app.panel("diagram").locator("svg text", has_text=name).first.bounding_box()
    return complex(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def test_a_state_is_dragged_in_one_step_of_undo_clicked_and_dragged_by_touch(visit):
    app = visit(has_touch=True).open()
    start = middle_of(app, "Hungry")
    other = middle_of(app, "Thirsty")
    mouse = app.page.mouse
    mouse.move(start.real, start.imag)
    mouse.down()
    for step in (1, 2):
        mouse.move(start.real - 20 * step, start.imag + 10 * step, steps=3)
        app.settle()
    mouse.up()
    assert middle_of(app, "Hungry") == pytest.approx(start - 40 + 20j, abs=2)
    assert middle_of(app, "Thirsty") == pytest.approx(other, abs=2)
    app.press("Undo")
    assert middle_of(app, "Hungry") == pytest.approx(start, abs=2)

    app.click_text("diagram", "Hungry")
    expect(app.panel("diagram").locator("svg text", has_text="0.8")).to_have_count(0)

    start = middle_of(app, "Thirsty")
    session = app.context.new_cdp_session(app.page)
    for kind, offset in (("touchStart", 0), ("touchMove", 20 + 10j), ("touchMove", 40 + 20j)):
        point = {"x": (start + offset).real, "y": (start + offset).imag}
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    app.settle()
    assert middle_of(app, "Thirsty") == pytest.approx(start + 40 + 20j, abs=2)
