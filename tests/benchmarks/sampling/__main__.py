"""Times Pressmark beside tomotopy, MALLET and Annif on a folder of books. Run it on a quiet machine.

    python -m tests.benchmarks.sampling BOOKS --peers .venv-peers --output results

To add rows, write a function from a `Bench` to a list of `Row`, and name it in PARTS.
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path

# Before numpy and numba load, which read these once.
os.environ |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
_KERNELS = tempfile.TemporaryDirectory(prefix="kernels-")
os.environ["NUMBA_CACHE_DIR"] = _KERNELS.name

from pressmark.lda.machine import usable_cpus  # noqa: E402
from pressmark.lda.warm_up import warm_up  # noqa: E402
from tests.benchmarks.sampling import report, serving, training  # noqa: E402
from tests.benchmarks.sampling.bench import Bench, english_books  # noqa: E402
from tests.benchmarks.serving import over_http  # noqa: E402

PARTS = {
    "training": training.against_peers,
    "biwords": training.with_biwords,
    "threads": training.second_thread,
    "fold-in": serving.fold_in_against_tomotopy,
    "similar": serving.similar_among_many,
    "serving": over_http,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    add = parser.add_argument
    add("books", type=Path, help="a folder of JSON Lines files, gzipped or not; its English books are used")
    add("--peers", type=Path, required=True, help="where the peers are installed, once")
    add("--output", type=Path, required=True, help="for results.json, results.md and likelihood.png")
    add("--lcc", type=Path, help="LCC as a vocabulary file; by default BOOKS/../vocabularies/lcc.csv")
    add("--only", nargs="+", choices=PARTS, default=list(PARTS))
    add("--at-once", type=int, default=min(2, usable_cpus()), help="one-thread trainings that run together")
    add("--topics", type=int, nargs="+", default=[50, 200, 1_000])
    add("--sweeps", type=int, default=200)
    add("--seeds", type=int, default=3)
    add("--limit", type=int, help="use only so many books, for a trial")
    options = parser.parse_args()
    books = english_books(options.books)[: options.limit]
    if not books:
        parser.error(f"{options.books} holds no English books")
    lcc = options.lcc or options.books.resolve().parent / "vocabularies" / "lcc.csv"
    if "serving" in options.only and not lcc.is_file():
        parser.error(f"the serving part needs the LCC vocabulary, and there is no {lcc}: give --lcc")

    warm_up(training=True)
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        plan = (options.topics, options.sweeps, range(1, options.seeds + 1), options.at_once, lcc)
        bench = Bench(books, options.peers.resolve(), Path(scratch), *plan)
        for name in options.only:
            rows += PARTS[name](bench)
            table = report.write(bench, rows, options.output)
    print(table)
    return any(row.holds is False for row in rows)


sys.exit(main())
