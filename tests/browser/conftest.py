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
def new_tab(visit, usual_context):
    return visit(context=usual_context)


class LoadedTab(Visitor):
    """It opens a link by a drop, since loading the page would be most of a short test's time."""

    def open(self, work="lunch", path="", view=None):
        if not self.page.locator("html:not(.hmm-presenter) .hmm-panel").count():
            return super().open(work, path, view)
        return self.follow(work, path, view)


@pytest.fixture(scope="session")
def loaded_tab(browser, address, usual_context):
    return LoadedTab(browser, address, context=usual_context)


@pytest.fixture
def app(loaded_tab):
    """A test of loading, or one that changes the tab itself, takes a `new_tab`."""
    loaded_tab.page.bring_to_front()
    yield loaded_tab
    loaded_tab.page.keyboard.press("Escape")
    loaded_tab.page.emulate_media(color_scheme="light")
    loaded_tab.page.evaluate("document.querySelector('[data-testid=stMain]')?.scrollTo(0, 0)")
    problems = list(loaded_tab.problems)
    loaded_tab.problems.clear()
    assert problems == []
