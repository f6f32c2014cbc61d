"""How accuracy on other books changes when a classifier is built again after some verdicts.

    python -m tests.benchmarks.verdicts DATA [--only lcc|bisac] [--counts N ...]

The verdicts are the right labels of training books: drawn at random, the least sure first, or all of one
common subject. It exits with 1 if accuracy ever falls by more than a point. labelled_books.py says what DATA
holds.
"""

import argparse
import random
import sys
from collections import Counter
from pathlib import Path

from pressmark.subjects.answers.options import Options
from pressmark.subjects.build import SAMPLED_BOOKS
from pressmark.subjects.classifier import Classifier
from pressmark.subjects.encoders.fetching import ENGLISH
from pressmark.subjects.learning.examples import Labelled, read_examples
from pressmark.subjects.learning.learn import learn
from pressmark.subjects.vocabulary.labels import LabelReader
from tests.benchmarks.accuracy import answers, depth_of, percent, row, table
from tests.benchmarks.labelled_books import CUTS, opened, usual

SOURCES = {"lcc": "books", "bisac": "trade"}
COUNTS = (1, 3, 10, 30, 100, 1000)
MOST_LOSS = 1.0


def curves(data, scheme, counts):
    train, dev = f"{SOURCES[scheme]}/en-train", data.judged(f"{SOURCES[scheme]}/en-dev", scheme)
    catalogue, options = data.labelled(train, scheme), Options(depth=depth_of(scheme), limit=1, threshold=0)
    known = [book for book in catalogue if book.subjects[scheme]]
    random.Random(0).shuffle(known)

    first = data.build(data.vocabulary(scheme), ENGLISH, model=data.model(train))
    labels, sample = (
        LabelReader(first.vocabulary, scheme),
        random.Random(1).sample(usual(catalogue), SAMPLED_BOOKS),
    )

    def taught(books):
        """As a build does it, but from the views that the first classifier has already."""
        labelled = (Labelled(book, labels.read(book)) for book in books)
        examples = read_examples(first.scorer, first.reader, labelled, lambda: None)
        blend = learn(first.scorer, first.reader, examples, sample, lambda _: None).blend
        return Classifier("blend", first.hierarchy, first.reader, blend, first.origins)

    def accuracy(classifier):
        pairs = zip(answers(classifier, usual(dev), options)[0], dev, strict=True)
        return percent(
            bool(each.subjects) and CUTS[scheme](each.subjects[0].id) in data.right(book, scheme)
            for each, book in pairs
        )

    before, (results,) = accuracy(first), answers(first, usual(known), options)
    sureness = [each.subjects[0].confidence if each.subjects else 0 for each in results]
    commonest = Counter(book.subjects[scheme] for book in known).most_common(1)[0][0]
    orders = {
        "at random": known,
        "least sure first": [known[place] for place in sorted(range(len(known)), key=sureness.__getitem__)],
        f"all {commonest[0]}": [book for book in known if book.subjects[scheme] == commonest],
    }
    for name, books in orders.items():
        after = [accuracy(taught(books[:count])) for count in counts]
        row(scheme, name, before, *after)
        yield min(after) >= before - MOST_LOSS


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", choices=SOURCES, default=list(SOURCES))
    parser.add_argument("--counts", nargs="+", type=int, default=COUNTS)
    arguments = parser.parse_args()
    table("Top-1 % after so many verdicts", "scheme", "verdicts", 0, *arguments.counts)
    with opened(arguments.data) as data:
        held = [each for scheme in arguments.only for each in curves(data, scheme, arguments.counts)]
    sys.exit(not all(held))


if __name__ == "__main__":
    main()
