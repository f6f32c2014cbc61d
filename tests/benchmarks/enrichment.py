"""What accepting every proposed term does to the accuracy of the `terms` method.

    python tests/benchmarks/enrichment.py DATA [VOCABULARY ...]

DATA holds books/en-train.jsonl.gz, books/en-dev.jsonl.gz and vocabularies/. Terms are proposed from the
titles and contents of en-train, without its labels. Accuracy is top-1 on en-dev against the librarians'
labels. The exit status is 1 if KALLIPOS gains under 2 points or another vocabulary loses any.
"""

import argparse
import gzip
import json
import re
from pathlib import Path
from statistics import mean

from pressmark.document import Document
from pressmark.formats.vocabularies import read_vocabulary
from pressmark.keywords.accepting import coverage_change, with_terms
from pressmark.keywords.enrichment import propose_terms
from pressmark.subjects.answers.options import Options
from pressmark.subjects.build import build_classifier
from pressmark.subjects.vocabulary.model import Subject, Vocabulary

LEAST_GAINS = {"kallipos": 2, "lcc": 0, "thema": 0, "openalex": 0}


def records(data, name):
    with gzip.open(data / "books" / f"{name}.jsonl.gz") as lines:
        yield from map(json.loads, lines)


def unlabelled(record):
    return Document.from_json({field: record.get(field) for field in ("id", "title", "subtitle", "toc")})


def load_vocabulary(data, name):
    if name != "thema":
        return read_vocabulary(data / "vocabularies" / f"{name}.csv")[0]
    published = json.loads((data / "vocabularies/as-published/thema_v1.6_en.json").read_bytes())
    return Vocabulary(
        Subject(code["CodeValue"], code["CodeDescription"], tuple(filter(None, [code["CodeParent"]])))
        for code in published["CodeList"]["ThemaCodes"]["Code"]
        if str(code["CodeValue"])[0].isalpha()
    )


def judged_books(data, name, vocabulary):
    """The books of en-dev whose labels say something in this vocabulary, each with its right subjects."""
    domains = json.loads((data / "vocabularies/domains.json").read_text())
    subclasses = {
        each.id for each, depth in zip(vocabulary.subjects, vocabulary.depths, strict=True) if depth == 2
    }
    for record in records(data, "en-dev"):
        labels = record.get("subjects", {})
        if name == "lcc":
            right = {re.match("[A-Z]*", code)[0] for code in labels.get("lcc", ())} & subclasses
        else:
            right = {
                each for each, codes in domains[name].items() if set(codes) & {*labels.get("domain", ())}
            }
        if right:
            yield unlabelled(record), right


def accuracy(classifier, judged, depth):
    options = Options(depth=depth, limit=1, threshold=0)
    scored = classifier.score(book for book, _ in judged)
    answers = (classifier.answer(book, options, explain=False).subjects for book in scored)
    pairs = zip(answers, judged, strict=True)
    return 100 * mean(bool(found) and found[0].id in right for found, (_, right) in pairs)


def measure(data, name):
    vocabulary = load_vocabulary(data, name)
    judged, depth = list(judged_books(data, name, vocabulary)), 2 if name == "lcc" else 1
    classifier, _ = build_classifier(vocabulary, method="terms")
    analyser = classifier.reader.analyser
    proposals = propose_terms(classifier, map(unlabelled, records(data, "en-train")))
    enriched = with_terms(vocabulary, ((each.subject, each.term) for each in proposals), analyser)
    before = accuracy(classifier, judged, depth)
    after = accuracy(build_classifier(enriched, method="terms")[0], judged, depth)
    change = coverage_change((book for book, _ in judged), vocabulary, enriched, analyser)
    print(
        f"{name}: {len(proposals):,} terms; accuracy {before:.1f} to {after:.1f} on {len(judged):,} books; "
        f"coverage {change['before']['coverage']:.1%} to {change['after']['coverage']:.1%}"
    )
    return after - before


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("vocabularies", nargs="*", default=LEAST_GAINS, help=", ".join(LEAST_GAINS))
    arguments = parser.parse_args()
    short = [name for name in arguments.vocabularies if measure(arguments.data, name) < LEAST_GAINS[name]]
    if short:
        raise SystemExit(f"Too little gain for {', '.join(short)}.")


if __name__ == "__main__":
    main()
