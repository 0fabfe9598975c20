import pytest
from playwright.sync_api import expect


def test_a_curve_is_dragged_and_widened_and_a_mean_is_typed(app):
    app.open("nile")
    mouse = app.page.mouse

    def drag(handle, pixels):
        box = app.panel("values").locator(".point:not(:has(path))").nth(handle).bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        mouse.move(x, y)
        mouse.down()
        for share in (0.5, 1):
            mouse.move(x + share * pixels, y, steps=3)
            app.settle()
        mouse.up()
        return [float(text) for text in app.settle().values("Emissions")]

    # The axis runs from 400 to 1,500.
    unit = 1100 / app.panel("values").locator(".nsewdrag").bounding_box()["width"]
    before = app.panel("arithmetic").inner_text()
    assert drag(0, 100) == pytest.approx([1097 + 100 * unit, 134, 851, 124], abs=12)
    assert app.panel("arithmetic").inner_text() != before
    assert drag(3, 40)[2:] == pytest.approx([851, 124 + 40 * unit], abs=12)
    app.press("Undo")
    app.press("Undo")
    assert app.values("Emissions") == ["1097", "134", "851", "124"]

    app.type_in("Emissions: measurements (Gaussian): Low, Mean", "-20")
    expect(app.panel("diagram")).to_contain_text("−20")
