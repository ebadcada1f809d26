"""Headless Chromium, in which a page may neither ask the network for anything nor raise an error."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

from pagebeam.pool.pool import shared_pool

QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="module")  # Playwright holds this thread's event loop, which other tests need.
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture(params=[1400, 390])
def width(request):
    """Runs a test in a laptop's window and in a phone's."""
    return request.param


@pytest.fixture(scope="module", autouse=True)
def no_child_is_left():
    yield
    shared_pool().release()


@pytest.fixture
def visit(browser):
    """A function that opens a file and returns its tab."""
    faults, opened = [], set()
    tab = browser.new_page(viewport={"width": 1400, "height": 900})
    tab.context.grant_permissions(["clipboard-read", "clipboard-write"])
    tab.on("request", lambda request: request.url.partition("#")[0] in opened or faults.append(request.url))
    tab.on("pageerror", faults.append)
    tab.on("console", faults.append)  # Where the browser says that it blocked something.
    tab.on("dialog", faults.append)

    def open_file(path, width=1400):
        tab.set_viewport_size({"width": width, "height": 900})
        opened.add(path.as_uri())
        tab.goto(path.as_uri())
        return tab

    yield open_file
    tab.close()
    assert faults == []
