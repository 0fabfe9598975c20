import os

import pytest

from tests.browser.driver import CLIPBOARD, Visitor, chromium, find_browser, launch_options, serve


@pytest.fixture(scope="session")
def browser():
    if not find_browser():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "Browser tests left out: no Chromium or Chrome was found."
        )
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def address(browser):
    with serve() as (address, _):
        yield address


@pytest.fixture(scope="session")
def usual_context(browser, tmp_path_factory):
    """With a profile on disk it keeps the compiled scripts, which halves the time to load a tab."""
    options = {"viewport": {"width": 1366, "height": 768}, "permissions": CLIPBOARD, **launch_options()}
    with browser.browser_type.launch_persistent_context(tmp_path_factory.mktemp("profile"), **options) as context:
        yield context


@pytest.fixture
def visit(browser, address, usual_context):
    """Makes visitors, none of whom may meet an exception, a console error or an outside request."""
    visitors = []

    def visit(at=address, **options):
        visitors.append(Visitor(browser, at, **options))
        return visitors[-1]

    yield visit
    for visitor in visitors:
        (visitor.page if visitor.context is usual_context else visitor.context).close()
    assert [problem for visitor in visitors for problem in visitor.problems] == []


@pytest.fixture
def app(visit, usual_context):
    return visit(context=usual_context)
