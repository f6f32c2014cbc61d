"""The clients that go on working through the faults, and what they were told."""

import json
import threading
import time
from collections import Counter
from itertools import count, islice

import httpx

from pressmark import artefact
from tests.harness.api import fresh
from tests.harness.books import themed_books

CORPUS = "arrivals"
ORDERED = "revised"
TRAINING = {"corpus": "steady", "topics": 20, "iterations": 600, "seed": 1, "threads": 1}
BOOK = {"documents": [{"title": "Lava and pumice"}]}
QUICK_SECONDS = 5
_MAX_LIVE_JOBS = 4


class Load:
    def __init__(self, topology, scratch):
        self._http = httpx.Client(
            base_url=topology.url, headers=topology.api.http.headers, timeout=60, trust_env=False
        )
        self._scratch = scratch
        self._books = themed_books(10**9, words=12)
        self._lock = threading.Lock()
        self.stopping = threading.Event()
        self.allowed = threading.Semaphore(0)
        """One for each batch of arrivals."""
        self.acknowledged = set()
        self.jobs = []
        self.revisions = []
        """The imports into ORDERED, as they were accepted."""
        self.counts = Counter()
        self.slowest_refusal = 0.0
        self.violations = []

    def call(self, method, path, *, must_answer=False, **request):
        """The answer, however many refusals come first. The key makes sending it again safe."""
        headers, deadline = {"Idempotency-Key": fresh()}, time.monotonic() + 300
        while time.monotonic() < deadline:
            started = time.monotonic()
            try:
                answer = self._http.request(method, path, headers=headers, **request)
            except httpx.TransportError as error:
                # A replica that is killed in the middle of an answer can only hang up.
                self.counts["cut_off"] += 1
                if not isinstance(error, httpx.RemoteProtocolError | httpx.ReadError):
                    self.violations.append(f"{method} {path}: {error!r}")
                continue
            self.counts["requests"] += 1
            if answer.is_success:
                return answer
            seconds = time.monotonic() - started
            self.counts["refused_with_503"] += answer.status_code == 503
            self.slowest_refusal = max(self.slowest_refusal, seconds)
            if (
                must_answer
                or answer.status_code != 503
                or "Retry-After" not in answer.headers
                or seconds > QUICK_SECONDS
            ):
                self.violations.append(
                    f"{method} {path}: {answer.status_code} after {seconds:.1f} s: {answer.text[:200]}"
                )
            time.sleep(0.3)
        raise TimeoutError(f"{method} {path} was never served")

    def arrive(self, batch):
        while not self.stopping.is_set():
            if self.allowed.acquire(timeout=0.1):
                books = self._next_books(batch)
                self.call("POST", f"/v1/corpora/{CORPUS}/documents", json={"documents": books})
                self.acknowledged.update(book["id"] for book in books)
                self.counts["batches"] += 1

    def submit(self):
        """Imports, trainings and classifiers in turn, a few at a time."""
        live = []
        for turn in count():
            while len(live) >= _MAX_LIVE_JOBS and not self.stopping.wait(0.5):
                live = [job for job in live if not self.call("GET", f"/v1/jobs/{job}").json()["finished_at"]]
            if self.stopping.wait(1):
                return
            books = []
            if turn % 3 == 0:
                books = self._next_books(20)
                file = ("books.jsonl", "\n".join(map(json.dumps, books)).encode())
                answer = self.call("POST", f"/v1/corpora/{CORPUS}/imports", files={"file": file})
            elif turn % 3 == 1:
                answer = self.call("POST", "/v1/models", json={"id": "topics", **TRAINING})
            else:
                body = {"id": "rebuilt", "vocabulary": "themes", "model": "topics"}
                answer = self.call("POST", "/v1/classifiers", json=body)
            self.acknowledged.update(book["id"] for book in books)
            self.jobs.append(answer.json())
            live.append(answer.json()["id"])

    def revise(self):
        """A long file that ends with a book, and straight after it a short one that retitles the book."""
        for turn in count():
            filler = [{"id": str(number), "title": f"Lava, printing {turn}"} for number in range(1500)]
            for books, title in ((filler, "First title"), ([], "Corrected title")):
                lines = map(json.dumps, [*books, {"id": f"revised-{turn}", "title": title}])
                file = ("books.jsonl", "\n".join(lines).encode())
                job = self.call("POST", f"/v1/corpora/{ORDERED}/imports", files={"file": file}).json()
                self.revisions.append(job)
            while not self.stopping.wait(2):
                if self.call("GET", f"/v1/jobs/{job['id']}").json()["finished_at"]:
                    break
            else:
                return

    def classify(self):
        """What is loaded must answer through every fault, and always the same."""
        asked = [("/v1/classifiers/themes/classify", BOOK), ("/v1/embeddings", {"model": "topics@1", **BOOK})]
        first = [self.call("POST", path, json=body).json() for path, body in asked]
        while not self.stopping.wait(0.1):
            if [self.call("POST", path, json=body, must_answer=True).json() for path, body in asked] != first:
                self.violations.append("a loaded classifier or model changed its answer")
            self.counts["answers_from_memory"] += len(asked)

    def read_artefacts(self):
        """Whatever is current must be whole: reading checks the checksum."""
        while not self.stopping.wait(0.5):
            for kind, path in (("model", "/v1/models/topics"), ("classifier", "/v1/classifiers/rebuilt")):
                file = self._scratch / fresh()
                file.write_bytes(self.call("GET", f"{path}/artefact").content)
                artefact.read(kind, file)
                file.unlink()
                self.counts["artefacts_checked"] += 1
            self.call("POST", "/v1/classifiers/rebuilt/classify", json=BOOK)

    def _next_books(self, number):
        with self._lock:
            return list(islice(self._books, number))
