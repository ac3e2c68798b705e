import pytest
from playwright.sync_api import expect, sync_playwright

from tests.web.page.tapping import FEW_DEALS, PATIENCE_MS, PHONE, program
from tests.web.serving import running

# Safari 15.4 is the oldest browser that the page serves, so what that lacks is taken away.
AS_AN_OLD_SAFARI = """
    delete AbortSignal.any, delete AbortSignal.timeout, delete Map.groupBy, delete Object.groupBy;
    for (const name of ["with", "toSpliced", "toSorted", "toReversed"]) delete Array.prototype[name];
    delete Promise.withResolvers;
"""
# Each click is dated a second after the last, so that a test need not wait to avoid making a double tap.
UNHURRIED = """
    let clicks = 0;
    addEventListener("click", (event) => {
        if (!window.isHurried) Object.defineProperty(event, "timeStamp", { value: 1000 * ++clicks });
    }, { capture: true });
"""
# The server's content security policy blocks any request to another machine. This makes trying one a failure.
KEEPING_TO_ITS_SERVER = """
    addEventListener("securitypolicyviolation", (event) => { throw new Error(`asked ${event.blockedURI}`) });
"""
# These save CPU: fewer processes and threads, and no optimising of scripts that run for only a moment.
FRUGAL = [
    "--disable-gpu",
    "--in-process-gpu",
    "--disable-software-rasterizer",
    "--process-per-site",
    "--num-raster-threads=1",
    "--js-flags=--max-lazy --no-opt --single-threaded --min-semi-space-size=32",
]
NO_SCRIPTS = "/static/icon.svg"  # an address that shares the page's storage, and runs nothing


@pytest.fixture(scope="session")
def server():
    with running(deals=FEW_DEALS) as address:
        yield address


@pytest.fixture(scope="package")
def tab(server):
    """One tab of a small phone. The tests share it, since opening one costs as much as a short test."""
    chromium = program("chromium-headless-shell", "chromium", "chromium-browser")  # the first is the quickest
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=FRUGAL)
        context = browser.new_context(base_url=server, reduced_motion="reduce", **PHONE)
        context.set_default_timeout(PATIENCE_MS)
        context.add_init_script(AS_AN_OLD_SAFARI + UNHURRIED + KEEPING_TO_ITS_SERVER)
        tab = context.new_page()
        tab.goto(NO_SCRIPTS)
        yield tab


@pytest.fixture
def page(tab):
    """The tab, as if nobody had used it. No script may fail during a test."""
    faults = []

    def note(error):
        faults.append(error.error)

    tab.context.on("weberror", note)
    yield tab
    tab.context.remove_listener("weberror", note)
    for other in tab.context.pages[1:]:
        other.close()
    tab.unroute_all(behavior="ignoreErrors")
    tab.goto(NO_SCRIPTS)
    tab.evaluate("localStorage.clear()")
    tab.emulate_media(color_scheme="light")
    tab.set_viewport_size(PHONE["viewport"])
    assert faults == []


@pytest.fixture
def asked(page):
    """The route of each question that the page asks its server, in order."""
    routes = []

    def note(request):
        routes.extend(request.url.split("/page/")[1:])

    page.on("request", note)
    yield routes
    page.remove_listener("request", note)
