from types import SimpleNamespace
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.console.browser import CHROMIUM, LAPTOP, chromium, settled
from tests.harness.books import THEME_VOCABULARY, themed_books

_PATIENCE = 60_000


class Console:
    """A browser profile of its own. It notes script errors, refusals by the policy, and every request."""

    def __init__(self, browser, url):
        self.url = url
        self.context = browser.new_context(viewport=LAPTOP)
        self.context.set_default_timeout(_PATIENCE)
        self.faults, self.requests = [], []
        self.context.on("weberror", lambda fault: self.faults.append(fault.error.message))
        self.context.on("console", self._note)
        self.context.on("request", self._record)

    def _record(self, request):
        if not request.url.startswith(("data:", "blob:")):
            self.requests.append(request)

    def _note(self, message):
        if message.type == "error" and "the server responded with a status" not in message.text:
            self.faults.append(message.text)

    def visit(self, address):
        page = self.context.new_page()
        page.goto(address)
        return page

    def open(self, view, **state):
        return settled(self.visit(f"{self.url}/#/{view}?{urlencode(state, doseq=True)}"))

    def share(self, page):
        """The page's address, opened in a new tab."""
        return settled(self.visit(page.evaluate("location.href")))


@pytest.fixture(scope="package")
def browser():
    if not CHROMIUM:
        pytest.skip("needs chromium on PATH")
    expect.set_options(timeout=_PATIENCE)
    with chromium() as running:
        yield running


@pytest.fixture
def console(browser, suite):
    shown = Console(browser, suite.url)
    yield shown
    shown.context.close()
    assert shown.faults == []
    addresses = [request.url for request in shown.requests if request.url.startswith(("http", "ws"))]
    assert [each for each in addresses if not each.startswith(f"{shown.url}/")] == []


@pytest.fixture(scope="package")
def themed(browser, api):
    """Four themes, of whose words the vocabulary knows the first three. Change none of these."""
    corpus = api.corpus(themed_books(240, words=8))
    vocabulary = api.vocabulary(THEME_VOCABULARY)
    classifier = api.build("classifiers", vocabulary=vocabulary, encoder="none")
    return SimpleNamespace(corpus=corpus, vocabulary=vocabulary, classifier=classifier)
