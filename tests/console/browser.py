"""Chromium for the console's tests and its benchmark, and ways to drive a page."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from tests.harness.api import eventually

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
LAPTOP = {"width": 1440, "height": 900}
TABLET = {"width": 820, "height": 1100}
PHONE = {"width": 390, "height": 844}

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


class Delay:
    """Holds requests for `pattern` back until the block ends, and then lets the latest go first."""

    def __init__(self, page, pattern, times=None):
        self._page, self._pattern, self._held, self._is_over = page, pattern, [], False
        page.route(pattern, self._hold, times=times)

    def _hold(self, route):
        if self._is_over:
            route.continue_()
        else:
            self._held.append(route)

    def wait(self):
        """Until a request is being held."""
        eventually(lambda: self._page.wait_for_timeout(10) or self._held)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._is_over = True
        for route in reversed(self._held):
            route.continue_()


def downloaded(page, button):
    """The content of the file that a button saves."""
    with page.expect_download() as download:
        page.get_by_role("button", name=button).click()
    return download.value.path().read_bytes()


def file_named(name, content):
    content = content.encode() if isinstance(content, str) else content
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


def onix(**titles):
    """An ONIX message with a product for each record reference and title."""
    products = "".join(
        f"<Product><RecordReference>{reference}</RecordReference><NotificationType>03</NotificationType>"
        "<DescriptiveDetail><TitleDetail><TitleType>01</TitleType><TitleElement>"
        f"<TitleElementLevel>01</TitleElementLevel><TitleText>{title}</TitleText>"
        "</TitleElement></TitleDetail></DescriptiveDetail></Product>"
        for reference, title in titles.items()
    )
    return f'<ONIXMessage release="3.0"><Header/>{products}</ONIXMessage>'
