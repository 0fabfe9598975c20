import os

import pytest

from tests.browser.driver import Visitor, chromium, find_browser, serve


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


@pytest.fixture
def visit(browser, address):
    """Makes visitors, none of whom may meet an exception, a console error or an outside request."""
    visitors = []

    def visit(at=address, **options):
        visitors.append(Visitor(browser, at, **options))
        return visitors[-1]

    yield visit
    for visitor in visitors:
        visitor.context.close()
    assert [problem for visitor in visitors for problem in visitor.problems] == []


@pytest.fixture
def app(visit):
    return visit()
