import random
import sys
import urllib.error
import urllib.request

import pytest
from playwright.sync_api import expect

from hmmviz.examples import load_example
from hmmviz.files.model_file import load_work, work_text
from tests.browser.driver import free_port, serve


def test_save_and_open_and_a_bad_file_loses_nothing(app):
    app.open().type_in("Start: Hungry", "1/7")
    saved = app.download(app.page.get_by_role("button", name="Save").click)
    assert str(load_work(saved).model.tables["initial"].exact(0, 0)) == "1/7"
    app.open("casino", "learn").upload(saved)
    expect(app.cell("Start: Thirsty")).to_have_value("6/7")
    app.upload(saved.replace(b'"format": 1', b'"format": 2'))
    expect(app.page.get_by_text("Upgrade hmmviz").first).to_be_visible()
    expect(app.cell("Start: Thirsty")).to_have_value("6/7")


@pytest.mark.parametrize(("data", "offer"), [(b"0,9;0,25\n0,1;0,75", "Transpose"), (b"9,1\n1,3", "Normalise")])
def test_a_matrix_is_offered_its_remedy(app, data, offer):
    app.open().upload(data)
    app.press(offer)
    app.press("Use as transitions")
    expect(app.cell("Transitions: Thirsty, Hungry")).to_have_value("0.25")


def test_one_of_several_records_can_be_picked(app):
    app.open("gc-content").upload(b">first\nacgt\n>second\nGGCA\n")
    app.choose("Sequence", "2. second")
    expect(app.panel("forward")).to_contain_text("0.00384315")


def test_figures_and_tables_download(app):
    saver = app.open().cell("Download forward")
    assert b"0.0696" in app.download(lambda: saver.select_option("SVG"))
    assert app.download(lambda: saver.select_option("PNG")).startswith(b"\x89PNG")
    assert b"2,Ice-cream,0.0288,0.0696" in app.download(lambda: saver.select_option("CSV"))


def test_share_copies_a_link_with_the_page_and_view_and_visitors_stay_apart(visit):
    first, second = visit(permissions=["clipboard-read", "clipboard-write"]).open(), visit()
    first.type_in("Start: Hungry", "0.9")
    first.go_to("Step through")
    first.press("All paths", "radio")
    first.press("Share")
    link = first.page.evaluate("navigator.clipboard.readText()")
    expect(first.page.get_by_test_id("stCode")).to_have_text(link)
    second.page.goto(second.address)
    expect(second.settle().cell("Start: Hungry")).to_have_value("0.4")
    second.page.goto(link)
    expect(second.settle().cell("Start: Hungry")).to_have_value("0.9")
    expect(second.panel("all-paths")).to_be_visible()


def test_data_too_long_for_a_link_is_said(app):
    app.open("gc-content").upload("".join(random.Random(1).choices("ACGT", k=300_000)).encode())
    expect(app.page.get_by_text("too long for a link")).to_be_visible()
    app.page.on("dialog", lambda dialog: dialog.accept())
    app.page.reload()
    expect(app.settle().page.get_by_text("The observations were too long")).to_be_visible()
    expect(app.cell("Transitions: Low, Low")).to_have_value("0.6")


def test_a_restarted_server_brings_the_work_back_in_an_open_tab(visit):
    port = free_port()
    with serve(port=port) as (address, _):
        app = visit(address).open()
        app.type_in("Observations", "Soda Soda")
        app.type_in("Start: Hungry", "0.9")
    with serve(port=port):
        app.page.locator("[data-test-connection-state=CONNECTED]").wait_for(timeout=60_000)
        app.page.wait_for_timeout(3000)
        app.settle(90_000).type_in("Transitions: Hungry, Hungry", "0.5")
        expect(app.cell("Transitions: Hungry, Thirsty")).to_have_value("0.5")
        expect(app.cell("Start: Hungry")).to_have_value("0.9")
        expect(app.cell("Observations")).to_have_value("Soda Soda")
        app.page.close()
    app.problems[:] = [problem for problem in app.problems if "ERR_CONNECTION" not in problem]


def test_the_command_opens_a_file_from_any_folder(visit, tmp_path):
    (tmp_path / "model.json").write_text(work_text(load_example("umbrella").work), encoding="utf-8")
    command = [sys.executable, "-c", "from hmmviz.cli import main; main()", "model.json", "--host", "127.0.0.1"]
    with serve(command, cwd=tmp_path, port_flag="--port") as (address, _):
        app = visit(address)
        app.page.goto(address)
        expect(app.settle(90_000).cell("Emissions: Rain, umbrella")).to_have_value("0.9")
        app.page.close()


def test_another_sites_page_is_refused(address):
    request = urllib.request.Request(f"{address}/_stcore/health", headers={"Origin": "http://elsewhere.invalid"})
    with pytest.raises(urllib.error.HTTPError, match="403") as caught:
        urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request)
    caught.value.close()
