"""How well an audit finds wrong codes. It prints the figures of docs/audit.md.

    python -m tests.benchmarks.audit DATA [--thresholds] [--encoder NAME]

A tenth of the books get a wrong BISAC section, several times over with fixed seeds. `--thresholds` shows the
trade-off on the training books, on which `LEAST_CONFLICT` was chosen. labelled_books.py describes DATA.
"""

import argparse
import random
from collections import Counter
from dataclasses import replace
from pathlib import Path

from pressmark.subjects.encoders.fetching import ENGLISH
from pressmark.subjects.reports.audit import LEAST_CONFLICT, VERDICTS, Auditor
from tests.benchmarks.labelled_books import opened, usual

SEEDS = range(10)
THRESHOLDS = (0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.5, 0.9)


def coded(book, scheme, *codes):
    return replace(book, subjects={scheme: codes})


def spoilt(books, pool):
    """For each seed, a tenth of the books, each with a section from the pool that is not its own."""
    for seed in SEEDS:
        chance = random.Random(seed)
        for book in chance.sample(books, len(books) // 10):
            others = [each for each in pool if each not in book.subjects["bisac"]]
            yield coded(book, "bisac", chance.choice(others))


def wrong_sections(classifier, books, thresholds):
    """Books are judged one by one, so the untouched ones are audited once and count for nine tenths."""
    auditor = Auditor(classifier, "bisac", min(thresholds))
    sections = [book.subjects["bisac"][0] for book in books]
    untouched = list(auditor.audit(books))
    print("| replaced by | threshold | found % | flagged that were replaced % | right codes flagged % |")
    print("|---|---|---|---|---|")
    for name, pool in (("any section", sorted(set(sections))), ("another book's section", sections)):
        replaced = list(auditor.audit(spoilt(books, pool)))
        for least in thresholds:
            found, alarms = (
                sum(each.verdict == "conflicts" and each.confidence >= least for each in some) / len(some)
                for some in (replaced, untouched)
            )
            print(f"| {name} | {least} | {found:.1%} | {found / (found + 9 * alarms):.1%} | {alarms:.1%} |")


def real_codes(classifier, data):
    """What an audit says of codes as publishers and libraries gave them."""
    print(f"\n| codes | books | {' | '.join(VERDICTS)} | conflicts with a correction |")
    print("|---" * (len(VERDICTS) + 3) + "|")
    for name, scheme in (("trade/deep-dev", "bisac"), ("books/en-dev", "lcc"), ("books/en-dev", "ddc")):
        labelled = [book for book in data.books(name) if book.subjects.get(scheme)]
        books = [
            coded(text, scheme, *book.subjects[scheme])
            for text, book in zip(usual(labelled), labelled, strict=True)
        ]
        findings = list(Auditor(classifier, scheme).audit(books))
        counts = Counter(each.verdict for each in findings)
        corrected = sum(each.verdict == "conflicts" and bool(each.correction) for each in findings)
        parts = " | ".join(f"{n / len(books):.1%}" for n in (*(counts[each] for each in VERDICTS), corrected))
        print(f"| {scheme}, {name} | {len(books):,} | {parts} |")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--thresholds", action="store_true")
    parser.add_argument("--encoder", default=ENGLISH, help="empty for none")
    arguments = parser.parse_args()
    with opened(arguments.data) as data:
        classifier = data.build(data.vocabulary("general"), arguments.encoder)
        if arguments.thresholds:
            wrong_sections(classifier, data.labelled("trade/en-train", "bisac"), THRESHOLDS)
        else:
            wrong_sections(classifier, data.labelled("trade/en-dev", "bisac"), [LEAST_CONFLICT])
            real_codes(classifier, data)


if __name__ == "__main__":
    main()
