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


@pytest.fixture(scope="session")
def server():
    with running(deals=FEW_DEALS) as address:
        yield address


@pytest.fixture(scope="package")
def browser():
    chromium = program("chromium-headless-shell", "chromium", "chromium-browser")  # the first is the quickest
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])


@pytest.fixture
def without_advice(page):
    """Make Analyse ask for the table alone, for a test that taps through many positions."""
    page.add_init_script("""
        const send = fetch;
        const quietly = (body) => body.replace('"advise":true', '"advise":false');
        fetch = (url, request) => send(url, { ...request, body: quietly(request.body) });
    """)


@pytest.fixture
def page(browser, server):
    """A small phone. In any test, no script may fail, and nothing may be asked of another machine."""
    with browser.new_context(base_url=server, reduced_motion="reduce", **PHONE) as context:
        faults = []
        context.set_default_timeout(PATIENCE_MS)
        context.add_init_script(AS_AN_OLD_SAFARI + UNHURRIED)
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("request", lambda sent: "//127.0.0.1:" in sent.url or faults.append(sent.url))
        yield context.new_page()
        assert faults == []
