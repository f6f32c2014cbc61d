"""Chromium for the console's tests and its benchmark."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
LAPTOP = {"width": 1440, "height": 900}
TABLET = {"width": 820, "height": 1100}

_OFF_THE_NETWORK = (
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=_OFF_THE_NETWORK)
        yield browser
        browser.close()


def settled(page):
    """Waits until the view and all its parts have loaded, and its charts are drawn."""
    page.locator("main .view").wait_for()
    page.locator("[aria-busy=true], .loading, .chart:not(:has(svg > *))").first.wait_for(state="detached")
    return page
