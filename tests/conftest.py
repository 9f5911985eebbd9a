import os
from functools import cache
from pathlib import Path

import numba
import numpy as np
import pytest
from hypothesis import settings

import infotiles as it

UNCOMPILED = numba.config.DISABLE_JIT
EXAMPLES = 5 if UNCOMPILED else 40
# A test that runs the command would otherwise set a process compiling every view.
os.environ["INFOTILES_PRECOMPILE"] = "0"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=EXAMPLES, database=None)
settings.load_profile("seeded")


def is_large(item):
    """A docstring's example cannot be marked, and each of those of the tiles measures thousands."""
    return bool(item.get_closest_marker("large")) or item.name.startswith("infotiles.tiles.")


def pytest_collection_modifyitems(config, items):
    """Uncompiled kernels are too slow for large inputs. Those tests are deselected, as a skip fails in CI."""
    if UNCOMPILED:
        config.hook.pytest_deselected(items=[item for item in items if is_large(item)])
        items[:] = [item for item in items if not is_large(item)]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI has the data and a browser, so there a skip is a failure."""
    report = yield
    if report.skipped and not hasattr(report, "wasxfail") and os.environ.get("INFOTILES_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"must not skip here: {report.longrepr[2]}"
    return report


@pytest.fixture(scope="session")
def data():
    folder = Path(os.environ.get("INFOTILES_TEST_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("the real data sets are absent; set INFOTILES_TEST_DATA to their folder")
    return folder


@pytest.fixture(scope="session")
def speech(data):
    return cache(lambda speaker: it.read_signals(data / "speech-phones" / speaker))


@pytest.fixture
def rng():
    return np.random.default_rng(0)
