import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

QUIET = "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update"


@pytest.fixture(scope="session")
def browser():
    path = os.environ.get("CHROMIUM") or shutil.which("chromium")
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs chromium on PATH, or its path in CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=[*QUIET.split(), "--disable-sync"])


@pytest.fixture
def visit(browser):
    """Open a page. The test fails if it has a script error, breaks its policy or asks for anything elsewhere."""
    context = browser.new_context(reduced_motion="reduce")
    faults = []

    def open_page(url):
        def check(request):
            if not request.url.removeprefix("blob:").startswith((url, "data:")):
                faults.append(request.url)

        page = context.new_page()
        page.on("request", check)
        page.on("pageerror", faults.append)
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.goto(url)
        return page

    yield open_page
    context.close()
    assert faults == []
