"""Times the import of a large ONIX feed through a running suite, and watches its worker's memory.

    python -m tests.benchmarks.feed SAMPLE.xml --url http://127.0.0.1:8000 --megabytes 1000

The feed repeats the sample's first product under new references and ISBNs.
The suite must run on the same host.
"""

import argparse
import json
import re
import time
import uuid
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

import psutil

from pressmark.client.transport import Transport, route
from pressmark.formats.books import read_books

PRODUCT = re.compile(rb"<([Pp]roduct)[\s>].*?</\1>", re.DOTALL)
REFERENCE = re.compile(rb"(?=</(?:RecordReference|a001)>)")
IDENTIFIER = re.compile(rb"(<(?:IDValue|b244)>)([^<]+)")
NUMBER = b"########"


def write_feed(sample: Path, target: Path, size: int, *, one_work: bool) -> int:
    """Returns the number of products."""
    data = sample.read_bytes()
    products = list(PRODUCT.finditer(data))
    template = REFERENCE.sub(b"." + NUMBER, products[0][0])
    if not one_work:
        values = list(dict.fromkeys(value for _, value in IDENTIFIER.findall(template)))
        template = IDENTIFIER.sub(lambda m: b"%b979%02d%b" % (m[1], values.index(m[2]), NUMBER), template)
    count = max(1, size // len(template))
    with target.open("wb") as file:
        file.write(data[: products[0].start()])
        file.writelines(template.replace(NUMBER, b"%08d" % number) + b"\n" for number in range(count))
        file.write(data[products[-1].end() :])
    return count


def corpus_worker(url: str) -> psutil.Process:
    """The worker that `pressmark serve` started beside the server that listens at the URL."""
    port = urlsplit(url).port
    pids = [
        c.pid for c in psutil.net_connections() if c.status == "LISTEN" and c.laddr.port == port and c.pid
    ]
    for parent in psutil.Process(pids[0]).parents()[:2] if pids else ():
        for child in parent.children():
            if child.name() == "pm-corpus":
                return child
    raise SystemExit(f"No local `pressmark serve` listens at {url}.")


def measure(api: Transport, worker: psutil.Process, feed: Path, count: int) -> dict[str, float]:
    """The clock runs from the end of the upload until a search finds the books."""
    corpus = f"feed-{uuid.uuid4().hex[:8]}"
    word = max(re.findall(r"\w+", next(read_books(feed)).document.title), key=len)
    api.call("POST", route("corpora"), json={"id": corpus})
    peak = idle = worker.memory_info().rss
    with feed.open("rb") as file:
        job = api.call("POST", route("corpora", corpus, "imports"), files={"file": file})
    start, cpu_start = time.perf_counter(), sum(worker.cpu_times()[:2])
    while job["status"] in ("queued", "running"):
        for _ in range(10):
            peak = max(peak, worker.memory_info().rss)
            time.sleep(0.02)
        job = api.call("GET", route("jobs", job["id"]))
    if job["status"] != "succeeded" or job["result"]["added"] != count:
        raise SystemExit(f"Not all {count:,} products were imported: {json.dumps(job)[:1000]}")
    imported = time.perf_counter()
    if not api.call("GET", route("corpora", corpus, "documents"), params={"q": word, "limit": 1})["items"]:
        raise SystemExit(f"A search for {word!r} finds none of the imported books.")
    searched = time.perf_counter()
    figures = {
        "products": count,
        "feed_mb": feed.stat().st_size / 1e6,
        "import_seconds": imported - start,
        "first_search_seconds": searched - imported,
        "products_per_second": count / (searched - start),
        "worker_cpu_seconds": sum(worker.cpu_times()[:2]) - cpu_start,
        "worker_idle_mb": idle / 1e6,
        "worker_peak_mb": max(peak, worker.memory_info().rss) / 1e6,
    }
    api.call("DELETE", route("corpora", corpus))
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("sample", type=Path, help="an ONIX file in UTF-8")
    parser.add_argument("--url", required=True)
    parser.add_argument("--megabytes", type=float, default=1000)
    parser.add_argument("--one-work", action="store_true", help="keep the ISBNs: all are formats of one work")
    options = parser.parse_args()
    worker = corpus_worker(options.url)
    with TemporaryDirectory() as folder:
        feed = Path(folder, "feed.xml")
        count = write_feed(options.sample, feed, int(options.megabytes * 1e6), one_work=options.one_work)
        figures = measure(Transport(options.url, timeout=600), worker, feed, count)
    print(json.dumps({name: round(value, 1) for name, value in figures.items()}, indent=2))


if __name__ == "__main__":
    main()
