"""A real Chromium on the console, for tests and benchmarks."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, Page, sync_playwright

PASSWORD = "a long enough password"
ALONE = ("--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
"""No other host can be reached. Playwright's routing would do that too, but turns the cache off."""


@contextmanager
def chromium() -> Iterator[Browser]:
    """Use the system's Chromium, else the one that `playwright install` fetched."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=ALONE)
        yield browser
        browser.close()


def sign_in(page: Page, url: str, name: str) -> None:
    """Fill in the form that `url` leads to: the setup link's, or that for signing in."""
    page.goto(url)
    page.fill("[name=name]", name)
    page.fill("[name=password]", PASSWORD)
    page.click("main button.primary")
    page.wait_for_selector(".me a[href='/account']")
