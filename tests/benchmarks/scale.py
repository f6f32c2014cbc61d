"""Times import, training and bulk classification at two sizes, and watches each process's memory.

    python -m tests.benchmarks.scale BOOKS --output results

The catalogues repeat the folder's English books under new ids. In each repeat some rare words are spelt anew,
so that the number of words goes on growing as it does within the folder (Heaps' law).
"""

import argparse
import json
import math
import random
import re
import sys
import tempfile
import threading
from collections import Counter
from contextlib import contextmanager, suppress
from itertools import count, islice
from pathlib import Path

import psutil

from pressmark.client import Client
from pressmark.lda.machine import usable_cpus, usable_memory
from tests.benchmarks.sampling.bench import USUAL_TOPICS, english_books
from tests.benchmarks.serving_stage import CORPUS, MODEL, job_seconds, quiet_suite

SWEEPS = 50
SLACK = 1.2
"""Ten times the books may take twelve times as long."""
TRAINING_BYTES = 4e9
_RARE = 50
"""A word in at most this many books may be spelt anew."""
_WORD = re.compile(r"[^\W\d_]{4,}")
_TEXTS = ("title", "subtitle", "toc", "description")
_WATCH_SECONDS = 0.1


def catalogue(books):
    """Books without end, as JSON."""
    words = [
        {word for each in book.passages() for word in _WORD.findall(each.text.lower())} for book in books
    ]
    frequencies = Counter(word for each in words for word in each)
    exponent = math.log2(len(frequencies) / len(set().union(*words[: len(words) // 2])))
    rare = sorted(word for word, frequency in frequencies.items() if frequency <= _RARE)
    for repeat in count():
        new = round(len(frequencies) * ((repeat + 1) ** exponent - repeat**exponent)) if repeat else 0
        prefix = "z" + "".join(chr(ord("a") + int(digit)) for digit in str(repeat))
        chosen = random.Random(repeat).sample(rare, min(new, len(rare)))
        spellings = {word: prefix + word for word in chosen}
        for number, book in enumerate(books):
            texts = {name: _respelt(value, spellings) for name in _TEXTS if (value := getattr(book, name))}
            yield {"id": f"{repeat}-{number}", **texts}


def _respelt(value, spellings):
    if isinstance(value, str):
        return _WORD.sub(lambda word: spellings.get(word[0].lower(), word[0]), value)
    return [_respelt(entry, spellings) for entry in value]


@contextmanager
def watching(suite):
    """Gives each process's highest resident memory, by its name."""
    peaks, stop = {}, threading.Event()
    seen, named = Counter(), {}
    for process in suite.family():
        name = process.name()
        seen[name] += 1
        named[name + f" ({seen[name]})" * (seen[name] > 1)] = process

    def watch():
        while True:
            for name, process in named.items():
                with suppress(psutil.NoSuchProcess):
                    peaks[name] = max(peaks.get(name, 0), process.memory_info().rss)
            if stop.wait(_WATCH_SECONDS):
                return

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield peaks
    finally:
        stop.set()
        watcher.join()
    if ended := [name for name, process in named.items() if not process.is_running()]:
        raise RuntimeError(f"These processes ended during the step: {ended}")


def measure(books, size, folder):
    with (file := folder / "books.jsonl").open("w") as lines:
        lines.writelines(f"{json.dumps(book)}\n" for book in islice(catalogue(books), size))
    steps = {}
    with quiet_suite(folder) as suite, Client(suite.url, timeout=600) as client:

        def step(name, start):
            with watching(suite) as peaks:
                seconds = job_seconds(job := start())
            steps[name] = {"seconds": seconds, "peak_bytes": peaks}
            print(f"{size:,} books, {name}: {seconds:.1f} s", file=sys.stderr)
            return job.wait()

        client.create_corpus(CORPUS)
        imported = step("import", lambda: client.import_file(CORPUS, file))
        model = step(
            "training", lambda: client.train(MODEL, CORPUS, topics=USUAL_TOPICS, iterations=SWEEPS, seed=1)
        )
        step("building", lambda: client.build_classifier("scaled", "general", model=MODEL))
        classified = step("bulk classification", lambda: client.classify_corpus(CORPUS, "scaled"))
    if not imported["added"] == classified["documents"] == size:
        raise RuntimeError(f"Of {size:,} books, {classified['documents']:,} were classified.")
    return {"books": size, "tokens": model["tokens"], "terms": model["terms"], "steps": steps}


def report(small, large):
    """The Markdown's lines, and whether every target holds."""
    bound, holding = SLACK * large["books"] / small["books"], []

    def row(*cells):
        return f"| {' | '.join(cells)} |"

    def verdict(holds):
        holding.append(holds)
        return "yes" if holds else "**no**"

    sizes = [f"{run['books']:,} books" for run in (small, large)]
    lines = [row("", *sizes, "ratio", "must reach", "holds"), "|---" * 6 + "|"]
    for name in ("tokens", "terms"):
        lines.append(
            row(name, f"{small[name]:,}", f"{large[name]:,}", f"{large[name] / small[name]:.1f}x", "", "")
        )
    for name in small["steps"]:
        less, more = (run["steps"][name]["seconds"] for run in (small, large))
        target = ("", "") if name == "building" else (f"within {bound:g}x", verdict(more / less <= bound))
        lines.append(row(name, f"{less:.1f} s", f"{more:.1f} s", f"{more / less:.1f}x", *target))
    less, more = (max(run["steps"]["training"]["peak_bytes"].values()) for run in (small, large))
    target = f"under {TRAINING_BYTES / 1e9:g} GB", verdict(more < TRAINING_BYTES)
    lines.append(
        row(
            "training's memory",
            f"{less / 1e9:.2f} GB",
            f"{more / 1e9:.2f} GB",
            f"{more / less:.1f}x",
            *target,
        )
    )

    lines += ["", row("peak MB, smaller / larger", *small["steps"]), "|---" * (len(small["steps"]) + 1) + "|"]
    for process in large["steps"]["import"]["peak_bytes"]:
        peaks = (
            [run["steps"][name]["peak_bytes"][process] for run in (small, large)] for name in small["steps"]
        )
        lines.append(row(process, *(f"{less / 1e6:,.0f} / {more / 1e6:,.0f}" for less, more in peaks)))
    lines += [
        "",
        f"- {usable_cpus()} CPUs, {usable_memory() / 1e9:.0f} GB. One run of each size, each in a new suite.",
        f"- Times are whole jobs. Training is {SWEEPS} sweeps of {USUAL_TOPICS} topics, on every core.",
        "- The classifier is the vocabulary `general` with that model and the default encoder.",
        f"- Memory is resident memory, mapped files included, read every {_WATCH_SECONDS} s.",
    ]
    return lines, all(holding)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("books", type=Path, help="a folder of JSON Lines files; its English books are used")
    parser.add_argument("--output", type=Path, required=True, help="for scale.json and scale.md")
    parser.add_argument("--sizes", type=int, nargs=2, default=[50_000, 500_000])
    options = parser.parse_args()
    books = english_books(options.books)
    if len(books) < 2:
        parser.error(f"{options.books} holds too few English books")
    random.Random(0).shuffle(books)
    options.output.mkdir(parents=True, exist_ok=True)
    runs = []
    for size in options.sizes:
        # Beside the results: the system's temporary folder is often small, or in memory.
        with tempfile.TemporaryDirectory(dir=options.output.resolve()) as folder:
            runs.append(measure(books[: min(options.sizes)], size, Path(folder)))
        (options.output / "scale.json").write_text(json.dumps(runs, indent=1) + "\n")
    lines, holds = report(*runs)
    (options.output / "scale.md").write_text("\n".join(lines) + "\n")
    print(*lines, sep="\n")
    return not holds


if __name__ == "__main__":
    sys.exit(main())
