"""From a file of numbers to a fitted model and its table."""

import csv
import io

from playwright.sync_api import expect

from tests.series import column


def test_the_nile_from_a_semicolon_file_to_its_exported_states(app):
    flows = dict(zip(column("nile", "year"), column("nile", "flow"))) | {"1880": "", "1950": ""}
    rows = "".join(f"{year};{flow}\n" for year, flow in flows.items())
    app.open().drop(f"The Nile at Aswan;\nyear;flow\n{rows}".encode())
    app.press("Fit a model")
    app.page.wait_for_url("**/learn?*")
    expect(app.panel("fits")).to_contain_text("AIC and BIC agree on 2 states", timeout=90_000)
    assert len(app.values("Transitions")) == 4
    data = app.download(app.panel("decoded").get_by_role("button", name="Export").click)
    table = list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))
    assert [row["time"] for row, former in zip(table[1:], table) if row["state"] != former["state"]] == ["1899"]
    assert [row["time"] for row in table if not row["flow"]] == ["1880", "1950"]
