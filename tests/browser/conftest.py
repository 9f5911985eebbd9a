import pytest
from playwright.sync_api import sync_playwright

import course
import driving


@pytest.fixture(scope="session")
def browser():
    if not driving.CHROMIUM:
        pytest.skip("no Chromium on PATH; install it, or name it in INFOTILES_CHROMIUM")
    with sync_playwright() as playwright:
        yield driving.launch(playwright)


@pytest.fixture(scope="session")
def server(browser):
    with driving.explorer() as started:
        yield started


@pytest.fixture(scope="session")
def js(browser):
    return course.arithmetic(browser)


@pytest.fixture
def visit(browser, server):
    """Opens pages, and fails the test if one logged an error or asked an outside host."""
    visits = []

    def open_page(query, at=server, **options):
        visits.append(driving.Visit(browser, f"{at.url}?{query}", **options))
        return visits[-1]

    yield open_page
    faults = [fault for each in visits for fault in each.faults]
    for each in visits:
        each.page.close()
    assert not faults
