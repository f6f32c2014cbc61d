"""How long each view of the console takes to open once its job has run, and how long a keyword search takes.

    python -m tests.benchmarks.console BOOKS [--files PATTERN] [--topics K] [--sweeps N]

BOOKS is a folder of files to import. A view is timed in a new browser profile, so with an empty cache, from
the start of navigation until all its parts have loaded and been painted. "First" is the first visit since
the job ended. The exit status is 1 if a view's median is a second or more, a keyword search takes ten, or
the slider makes a request.
"""

import argparse
import os
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from urllib.parse import urlencode

from tests.console.browser import CHROMIUM, LAPTOP, chromium, settled
from tests.harness.suite import Suite

VIEW_SECONDS = 1
SEARCH_SECONDS = 10
VISITS = 5
SETTINGS = {"PRESSMARK_LOG_LEVEL": "warning", "PRESSMARK_ENCODER": "none"}
"""The encoder would slow the jobs that come first, which are not timed."""
QUERIES = ('"climate change"', "algebra OR topology", "title:history", '"machine learning" NOT robot')

# The page times itself, because a driver that polls would add its own delay.
_STOPWATCH = """
window.opened = new Promise((resolve) => {
  const look = () => {
    const waiting = document.querySelector("[aria-busy=true], .loading, .chart:not(:has(svg > *))");
    const isOpen = document.querySelector("main .view") && !waiting;
    requestAnimationFrame(isOpen ? () => resolve(performance.now() / 1000) : look);
  };
  look();
});
"""
_SLIDE = """async (slider) => {
  const start = performance.now();
  for (let step = 0; step <= 100; step++) {
    slider.value = step / 100;
    slider.dispatchEvent(new Event("input"));
    await new Promise(requestAnimationFrame);
  }
  return (performance.now() - start) / 101;
}"""


def result(api, job):
    """As `api.result`, for jobs that take as long as they take."""
    while api.job(job)["status"] in ("queued", "running"):
        time.sleep(0.05)
    return api.result(job)


def search(api, query):
    start = time.perf_counter()
    found = result(api, api.post("/v1/corpora/books/keyword-searches", {"reference": query}))
    return found, time.perf_counter() - start


def prepare(api, options):
    """Runs every view's job. Gives each view's address, and the seconds of each keyword search."""
    api.post("/v1/corpora", {"id": "books"})
    for file in sorted(options.books.glob(options.files)):
        result(api, api.upload("/v1/corpora/books/imports", file))
    searches = {query: search(api, query) for query in QUERIES}
    found = max((each for each, _ in searches.values()), key=lambda each: each["reference_size"])
    picks = [keyword["term"] for keyword in found["reference_keywords"][:3]]
    api.put(f"/v1/corpora/books/keyword-searches/{found['id']}/picks", {"include": picks})

    sampling = {"topics": options.topics, "iterations": options.sweeps, "seed": 1}
    model = result(api, api.post("/v1/models", {"id": "books", "corpus": "books", **sampling}))
    print(f"{model['documents']:,} books, {model['topics']} topics, {os.cpu_count()} CPUs")
    for route, more in (
        ("coverage", {}),
        ("coverage", {"q": found["reference"]}),
        ("enrichments", {}),
        ("audits", {"scheme": "lcc"}),
    ):
        result(api, api.post(f"/v1/classifiers/general/{route}", {"corpus": "books", **more}))
    api.post(
        "/v1/subscriptions", {"id": "books", "corpus": "books", "classifier": "general", "schemes": ["lcc"]}
    )
    while api.get("/v1/subscriptions/books")["revision"] < api.get("/v1/corpora/books")["revision"]:
        time.sleep(1)

    book = api.get("/v1/corpora/books/documents", limit=1)["items"][0]["id"]
    views = {
        "Classify": ("classify", {"corpus": "books", "id": book}),
        "Set up": ("setup", {}),
        "Topics": ("topics", {"topic": 0}),
        "Subjects: profile": ("subjects", {}),
        "Subjects: side by side": (
            "subjects",
            {"tab": "compare", "other": "books", "other_q": found["reference"]},
        ),
        "Subjects: coverage": ("subjects", {"tab": "coverage"}),
        "Subjects: proposals": ("subjects", {"tab": "proposals"}),
        "Keywords": ("keywords", {"round": found["id"]}),
        "Review": ("review", {}),
        "Audit": ("audit", {"scheme": "lcc"}),
    }
    addresses = {name: f"{api.url}/#/{view}?{urlencode(state)}" for name, (view, state) in views.items()}
    return addresses, {query: seconds for query, (_, seconds) in searches.items()}


def opening_seconds(browser, address):
    with browser.new_context(viewport=LAPTOP) as context:
        page = context.new_page()
        page.add_init_script(_STOPWATCH)
        page.goto(address)
        seconds = page.evaluate("window.opened")
        unfinished = page.locator("main :is(.empty, .job, .notice.bad)").all_text_contents()
        assert not unfinished, f"{address} shows {unfinished}"
        return seconds


def sliding(browser, address):
    """The milliseconds a frame while the slider moves, and the requests that it made."""
    with browser.new_context(viewport=LAPTOP) as context:
        page, requests = context.new_page(), []
        page.goto(address)
        settled(page).on("request", lambda request: requests.append(request.url))
        milliseconds = page.get_by_role("slider").evaluate(_SLIDE)
        page.wait_for_url("**lambda=1")
        return milliseconds, [each for each in requests if not each.startswith("data:")]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("books", type=Path)
    parser.add_argument("--files", default="en-*", help="which of the folder's files (default: %(default)s)")
    parser.add_argument("--topics", type=int, default=200)
    parser.add_argument("--sweeps", type=int, default=150)
    options = parser.parse_args()
    if not CHROMIUM or not any(options.books.glob(options.files)):
        parser.error(f"needs chromium on PATH, and files named {options.files} in {options.books}")

    with tempfile.TemporaryDirectory() as folder, Suite(Path(folder), **SETTINGS) as suite:
        addresses, searches = prepare(suite.api, options)
        with chromium() as browser:
            visits = {
                name: [opening_seconds(browser, address) for _ in range(VISITS)]
                for name, address in addresses.items()
            }
            milliseconds, requests = sliding(browser, addresses["Topics"])

    print(f"\n| view | first, s | median of {VISITS}, s |\n|---|--:|--:|")
    for name, seconds in visits.items():
        print(f"| {name} | {seconds[0]:.2f} | {median(seconds):.2f} |")
    print("\n| keyword search, in the order run | s |\n|---|--:|")
    for query, seconds in searches.items():
        print(f"| `{query}` | {seconds:.1f} |")
    print(f"\nThe slider: {milliseconds:.0f} ms a frame, {len(requests)} requests")
    is_slow = max(map(median, visits.values())) >= VIEW_SECONDS or max(searches.values()) >= SEARCH_SECONDS
    return int(is_slow or bool(requests))


if __name__ == "__main__":
    sys.exit(main())
