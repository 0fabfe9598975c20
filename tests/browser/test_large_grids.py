from playwright.sync_api import expect

from tests.ui.test_room import ring


def test_keys_the_picture_and_the_search_each_move_the_window(app):
    app.open(ring(40)).cell("Transitions: state 0, state 1").click()
    for _ in range(6):
        app.page.keyboard.type("0.5\n", delay=30)
    expect(app.settle().cell("Transitions: state 6, state 1")).to_be_focused()
    expect(app.cell("Transitions: state 5, state 1")).to_have_value("0.5")
    expect(app.cell("Transitions: state 0, state 1")).to_be_hidden()
    app.click_at(app.page.locator(".hmm-overview").nth(1).bounding_box(), 30.5 / 40, 20.5 / 40)
    expect(app.cell("Transitions: state 20, state 30")).to_be_visible()
    app.type_in("Find", "state 0")
    expect(app.cell("Transitions: state 0, state 7")).to_have_value("0.375")


def test_escape_leaves_a_panel_that_fills_the_window(app):
    app.open().press("Fill the window")
    assert app.panel("diagram").bounding_box()["width"] > 1200
    app.page.keyboard.press("Escape")
    expect(app.panel("histogram")).to_be_visible()
