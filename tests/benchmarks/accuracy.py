"""Accuracy on dev books, beside Annif. It prints the figures of docs/accuracy.md.

    python -m tests.benchmarks.accuracy DATA [--encoder NAME|none] [--peers FOLDER | --no-annif] [--only TASK
    ...]

labelled_books.py says what DATA holds.
"""

import argparse
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import mean

from pressmark.subjects.answers.options import Options
from pressmark.subjects.build import build_classifier
from pressmark.subjects.encoders.fetching import NONE, default_encoder
from pressmark.subjects.reports.metrics import calibration_error
from pressmark.subjects.results import Answer, Classification
from tests.benchmarks.annif_peer import Annif, text_of
from tests.benchmarks.labelled_books import CUTS, TITLE, only, opened, usual

SCHEMES = ("kallipos", "lcc", "thema", "openalex")
ACADEMIC = (
    "books",
    "top-1 %",
    "F1@5",
    "by title",
    "calibration error",
    "by title",
    "accepted %",
    "precise %",
)
TRADE = (
    "section %",
    "balanced",
    "in three",
    "specific",
    "accepted %",
    "precise %",
    "at level 2",
    "calibration error",
    "by title",
)
COMMON_SECTION = 10


def row(*cells):
    print("| " + " | ".join("" if cell is None else str(cell) for cell in cells) + " |", flush=True)


def table(title, *columns):
    print(f"\n## {title}\n")
    row(*columns)
    print("|---" * len(columns) + "|")


def percent(flags):
    flags = list(flags)
    return round(100 * mean(flags), 1) if flags else None


def depth_of(scheme):
    return 2 if scheme == "lcc" else 1


class Run:
    def __init__(self, data, encoder, annif):
        self.data, self._encoder, self.annif = data, encoder, annif

    def build(self, name, language="en", **settings):
        encoder = None if self._encoder == NONE else default_encoder(language, self._encoder)
        return self.data.build(self.data.vocabulary(name), encoder, **settings)

    def suggest(self, backend, scheme, examples, books, language="en"):
        with tempfile.TemporaryDirectory() as folder:
            project = self.annif.train(
                folder, backend, self.data.vocabulary(scheme), list(examples), language
            )
            return project.suggest(usual(books), limit=5)


def answers(classifier, books, *questions):
    """For each of the options, every book's result."""
    results = [
        [classifier.answer(book, each, explain=False) for each in questions]
        for book in classifier.score(books)
    ]
    return list(zip(*results, strict=True))


def calibration(results, hits):
    pairs = [
        (each.subjects[0].confidence, hit) for each, hit in zip(results, hits, strict=True) if each.subjects
    ]
    return round(calibration_error(*zip(*pairs, strict=True)), 3)


def acceptance(results, hits):
    taken = [hit for each, hit in zip(results, hits, strict=True) if each.state == "accepted"]
    return round(100 * len(taken) / len(results), 1), percent(taken)


def f1(found, rights):
    return round(
        mean(
            2 * len(right.intersection(ids)) / (len(ids) + len(right))
            for ids, right in zip(found, rights, strict=True)
        ),
        3,
    )


def score_academic(data, name, classifier, scheme, source="books/en-dev"):
    """Top-1 is asked for at the depth that is judged. Acceptance is that of the default answer."""
    books, is_mapped = data.judged(source, scheme), scheme in classifier.schemes
    rights, asked = [data.right(book, scheme) for book in books], {"scheme": scheme} if is_mapped else {}
    ranked = Options(limit=5, threshold=0, depth=None if is_mapped else depth_of(scheme), **asked)

    def hits(results):
        paths = (each.subjects[0].path if each.subjects else () for each in results)
        return [
            bool(right.intersection(map(CUTS[scheme] if is_mapped else str, path)))
            for path, right in zip(paths, rights, strict=True)
        ]

    top, default = answers(classifier, usual(books), ranked, Options(**asked))
    (titles,) = answers(classifier, only(books, TITLE), ranked)
    at_depth = [top, titles]
    if scheme == "ddc":
        at_depth = [divisions(classifier, each) for each in (usual(books), only(books, TITLE))]
    found = [[answer.id for answer in each.subjects] for each in top]
    row(
        *(
            scheme,
            name,
            len(books),
            percent(hits(top)),
            f1(found, rights) if scheme == "gnd" else None,
            percent(hits(titles)),
        ),
        *(
            *(calibration(each, hits(each)) for each in at_depth),
            *acceptance(default, hits(default)),
        ),
    )


def divisions(classifier, books):
    """Each book's likeliest DDC division, with its confidence. No `depth` asks for that."""
    question, results = classifier.question(Options(scheme="ddc")), []
    codes = question.answered_in
    for book in classifier.score(books):
        found = ()
        if scores := book.scores:
            shares = question.shares(scores)
            best = codes.roots[shares[codes.roots].argmax()]
            name, subject = (
                codes.vocabulary.subjects[best].id,
                classifier.crosswalk("ddc").source_of(best, scores.shares),
            )
            share = shares.item(best)
            found = (Answer(name, name, (name,), share, scores.confidence(share, subject, "ddc")),)
        results.append(Classification(None, "ok", (), 0, found))
    return results


def score_annif(run, backend, scheme, examples, language="en"):
    books = run.data.judged(f"books/{language}-dev", scheme)
    found, rights = (
        run.suggest(backend, scheme, examples, books, language),
        [run.data.right(book, scheme) for book in books],
    )
    hits = (bool(ids) and ids[0] in right for ids, right in zip(found, rights, strict=True))
    row(
        scheme,
        f"Annif {backend}",
        len(books),
        percent(hits),
        f1(found, rights) if scheme == "gnd" else None,
        *[None] * 5,
    )


def vocabulary_as_examples(vocabulary, depth=None):
    for number, subject in enumerate(vocabulary.subjects):
        if len(path := vocabulary.path(number)) >= (depth or 1):
            labels = [subject.label] if depth else [vocabulary.subjects[each].label for each in path]
            yield (
                ". ".join([*labels, *subject.terms]),
                [vocabulary.subjects[path[depth - 1] if depth else number].id],
            )


def built_in(run):
    table("Academic books: the built-in classifier", "scheme", "classifier", *ACADEMIC)
    classifier = run.build("general")
    for scheme in ("thema", "lcc", "ddc"):
        score_academic(run.data, "general", classifier, scheme)


def no_labels(run):
    table("Academic books: without labels", "scheme", "classifier", *ACADEMIC)
    for scheme in SCHEMES:
        score_academic(run.data, "blend", run.build(scheme, model=run.data.model("books/en-train")), scheme)
        if run.annif:
            score_annif(
                run, "tfidf", scheme, vocabulary_as_examples(run.data.vocabulary(scheme), depth_of(scheme))
            )


def published(run):
    table("Academic books: the published methods", "scheme", "classifier", *ACADEMIC)
    for scheme in SCHEMES:
        vocabulary = run.data.vocabulary(scheme)
        score_academic(run.data, "terms", build_classifier(vocabulary, method="terms")[0], scheme)
        model = run.data.train_model("books/en-train", 35, vocabulary)
        score_academic(
            run.data, "topics", build_classifier(vocabulary, method="topics", model=model)[0], scheme
        )


def labels(run, language="en"):
    table(f"Academic books: with labels ({language})", "scheme", "classifier", *ACADEMIC)
    source = f"books/{language}-train"
    for scheme in ("lcc", "gnd"):
        books, start = run.data.labelled(source, scheme), time.process_time()
        classifier = run.build(scheme, language, model=run.data.model(source), labelled=books, scheme=scheme)
        name = f"blend, built in {time.process_time() - start:.0f} CPU s"
        score_academic(run.data, name, classifier, scheme, f"books/{language}-dev")
        for backend in ("svc", "omikuji") if run.annif else ():
            if (backend, scheme) != ("svc", "gnd"):  # svc takes one label a book
                score_annif(run, backend, scheme, ((text_of(b), b.subjects[scheme]) for b in books), language)


class TradeBooks:
    """`deep` are the books whose seller gave a code below a section."""

    def __init__(self, data, scheme):
        self.vocabulary, is_bisac = data.vocabulary(scheme), scheme == "bisac"
        self.books = data.books("trade/en-dev" if is_bisac else "trade/de-dev")
        self.rights = [data.right(book, scheme) for book in self.books]
        sections = {
            self.vocabulary.subjects[each].id
            for each in range(len(self.vocabulary))
            if not self.vocabulary.parents[each]
        }
        coded = (
            (book, set(book.subjects["bisac" if is_bisac else "genre"]) - sections)
            for book in (data.books("trade/deep-dev") if is_bisac else self.books)
        )
        self.deep, self.codes = zip(*((book, codes) for book, codes in coded if codes), strict=True)
        self._cut = CUTS.get(scheme, str)

    def path(self, code):
        return self.vocabulary.path(self.vocabulary.index[code])

    def hits(self, found):
        roots = (ids and self._cut(self.vocabulary.subjects[self.path(ids[0])[0]].id) for ids in found)
        return [bool(root) and root in right for root, right in zip(roots, self.rights, strict=True)]

    def figures(self, found, three, default):
        hits, by_section = self.hits(found), defaultdict(list)
        for hit, right in zip(hits, self.rights, strict=True):
            by_section[min(right)].append(hit)
        balanced = mean(percent(each) for each in by_section.values() if len(each) >= COMMON_SECTION)
        in_three = percent(
            bool(codes.intersection(ids[:3])) for ids, codes in zip(three, self.codes, strict=True)
        )
        return (
            percent(hits),
            round(balanced, 1),
            in_three,
            percent(bool(ids) and len(self.path(ids[0])) > 1 for ids in default),
        )


def ids_of(results):
    return [[answer.id for answer in each.subjects] for each in results]


def score_trade(books, name, classifier, **asked):
    by_section = Options(depth=1, **asked)
    default, sections = answers(classifier, usual(books.books), Options(**asked), by_section)
    (titles,) = answers(classifier, only(books.books, TITLE), by_section)
    three, deep = answers(
        classifier, usual(books.deep), Options(limit=3, threshold=0, **asked), Options(**asked)
    )
    second = percent(
        books.path(each.subjects[0].id)[:2]
        in [books.path(code)[:2] for code in codes if code in books.vocabulary.index]
        for each, codes in zip(deep, books.codes, strict=True)
        if each.state == "accepted"
    )
    row(
        *(
            name,
            *books.figures(*map(ids_of, (default, three, deep))),
            *acceptance(default, books.hits(ids_of(default))),
            second,
        ),
        *(calibration(each, books.hits(ids_of(each))) for each in (sections, titles)),
    )


def score_trade_annif(run, books, name, backend, scheme, examples, language="en"):
    found = run.suggest(backend, scheme, examples, [*books.books, *books.deep], language)
    deep = found[len(books.books) :]
    row(f"{name}: Annif {backend}", *books.figures(found[: len(books.books)], deep, deep), *[None] * 5)


def trade(run):
    table("Trade books, in BISAC", "classifier", *TRADE)
    data = run.data
    books, model, labelled = (
        TradeBooks(data, "bisac"),
        data.model("trade/en-train"),
        data.labelled("trade/en-train", "bisac"),
    )
    score_trade(books, "general", run.build("general"), scheme="bisac")
    score_trade(books, "no labels", run.build("bisac", model=model))
    score_trade(books, "labels", run.build("bisac", model=model, labelled=labelled, scheme="bisac"))
    if run.annif:
        score_trade_annif(run, books, "no labels", "tfidf", "bisac", vocabulary_as_examples(books.vocabulary))
        examples = [(text_of(book), book.subjects["bisac"]) for book in labelled]
        for backend in ("svc", "omikuji", "mllm", "ensemble"):
            score_trade_annif(run, books, "labels", backend, "bisac", examples)


def german_trade(run):
    table("German trade books, in their publisher's genres", "classifier", *TRADE)
    books = TradeBooks(run.data, "genres")
    score_trade(books, "no labels", run.build("genres", "de", model=run.data.model("trade/de-unlabelled")))
    if run.annif:
        score_trade_annif(
            run, books, "no labels", "tfidf", "genres", vocabulary_as_examples(books.vocabulary), "de"
        )


TASKS = {
    "trade": trade,
    "german-trade": german_trade,
    "built-in": built_in,
    "no-labels": no_labels,
    "published": published,
    "labels": labels,
    "german": lambda run: labels(run, "de"),
}


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--encoder", help="a hub name, a folder or none; by default, the language's")
    parser.add_argument("--peers", type=Path, default=Path(".venv-peers"), help="where Annif is installed")
    parser.add_argument("--no-annif", action="store_true")
    parser.add_argument("--only", nargs="+", choices=TASKS, default=list(TASKS))
    arguments = parser.parse_args()
    with opened(arguments.data) as data:
        run = Run(data, arguments.encoder, None if arguments.no_annif else Annif.install(arguments.peers))
        for name in arguments.only:
            TASKS[name](run)


if __name__ == "__main__":
    main()
