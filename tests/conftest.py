import gc

import pytest
from hypothesis import settings

from tests.oracle import LATEST

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=150, database=None)
settings.load_profile("seeded")


def pytest_collection_finish():
    """Every full collection of garbage would walk all the libraries and tests that have been imported."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    """A loop over random models names the seed that it failed on."""
    LATEST.clear()
    try:
        return (yield)
    except (Exception, pytest.fail.Exception) as error:
        if LATEST:
            error.add_note(f"The latest random model had seed {LATEST['seed']}.")
        raise
