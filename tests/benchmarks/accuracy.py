"""Accuracy in the three situations, beside Annif. It prints the tables of docs/accuracy.md.

    python -m tests.benchmarks.accuracy DATA [--encoder NAME] [--peers FOLDER | --no-annif] [--only TASK ...]

DATA holds books/{en,de}-{train,dev}.jsonl.gz, whose books have labels of `lcc`, `ddc`, `gnd` and `domain`,
and vocabularies/ with kallipos.csv, lcc.csv, openalex.csv, gnd.csv, as-published/thema_v1.6_en.json and
domains.json, which says what `domain` makes each root right.
"""

import argparse
import gzip
import json
import re
import tempfile
import time
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path
from statistics import mean

from pressmark.document import Document
from pressmark.formats.vocabularies.csv_form import read_csv
from pressmark.lda.settings import choose_settings
from pressmark.lda.training import train
from pressmark.subjects.answers.options import Options
from pressmark.subjects.build import build_classifier
from pressmark.subjects.builtin import general_classifier
from pressmark.subjects.reports.evaluation import evaluate
from pressmark.subjects.reports.metrics import auroc, calibration_error
from pressmark.subjects.vocabulary.model import Subject, Vocabulary
from pressmark.subjects.vocabulary.terms import vocabulary_terms
from pressmark.text.analyser import Analyser
from pressmark.text.bags import count_terms
from tests.benchmarks.annif_peer import Annif, text_of

SCHEMES = ("kallipos", "lcc", "thema", "openalex")
CONTENTS, TITLE, BLURB = (
    ("title", "subtitle", "toc"),
    ("title", "subtitle"),
    ("title", "subtitle", "description"),
)
CUTS = {
    "thema": lambda code: code[0],
    "lcc": lambda code: re.match("[A-Z]*", code)[0],
    "ddc": lambda code: code[:2],
}
COLUMNS = ("books", "top-1 %", "F1@5", "AUROC", "calibration error", "build, CPU s")


def only(books, fields):
    return [Document(**{field: getattr(book, field) for field in fields}) for book in books]


def depth_of(scheme):
    return 2 if scheme == "lcc" else 1


class Data:
    def __init__(self, folder, language):
        self.folder, self.language = folder, language
        self.train, self.dev = self._books("train"), self._books("dev")
        self.domains = json.loads((folder / "vocabularies/domains.json").read_text())
        self.vocabulary = cache(self._vocabulary)

    def _books(self, part):
        with gzip.open(
            self.folder / f"books/{self.language}-{part}.jsonl.gz", "rt", encoding="utf-8"
        ) as lines:
            return [Document.from_json(json.loads(line)) for line in lines]

    def _vocabulary(self, name):
        if name != "thema":
            return Vocabulary(read_csv(self.folder / f"vocabularies/{name}.csv"))
        published = json.loads((self.folder / "vocabularies/as-published/thema_v1.6_en.json").read_bytes())
        return Vocabulary(
            Subject(code["CodeValue"], code["CodeDescription"], tuple(filter(None, [code["CodeParent"]])))
            for code in published["CodeList"]["ThemaCodes"]["Code"]
            if str(code["CodeValue"])[0].isalpha()
        )

    def train_model(self, topics=None, vocabulary=None):
        analyser = Analyser(self.language)
        keep = vocabulary and vocabulary_terms(vocabulary, analyser)
        bags = count_terms(only(self.train, CONTENTS), analyser, keep=keep)
        return train(bags, analyser, choose_settings(bags, topics=topics, seed=1)).model

    @cached_property
    def model(self):
        return self.train_model()

    @cached_property
    def subclasses(self):
        lcc = self.vocabulary("lcc")
        return {subject.id for subject, depth in zip(lcc.subjects, lcc.depths, strict=True) if depth == 2}

    def right(self, book, scheme):
        """The subjects that agree with the librarians' labels."""
        labels = book.subjects.get(scheme, ())
        if scheme == "lcc":
            return set(map(CUTS["lcc"], labels)) & self.subclasses
        if scheme in ("ddc", "gnd"):
            return set(map(CUTS.get(scheme, str), labels))
        domains = set(book.subjects.get("domain", ()))
        return {root for root, fitting in self.domains[scheme].items() if domains.intersection(fitting)}

    def judged(self, scheme):
        return [book for book in self.dev if self.right(book, scheme)]


def row(*cells):
    print("| " + " | ".join("" if cell is None else str(cell) for cell in cells) + " |", flush=True)


def table(title, *columns):
    print(f"\n## {title}\n")
    row(*columns)
    print("|---" * len(columns) + "|")


def figures(data, scheme, books, found):
    """The number of books, top-1 accuracy and, for GND, F1@5. A book without an answer counts as wrong."""
    pairs = [(ids, data.right(book, scheme)) for ids, book in zip(found, books, strict=True)]
    hits = [bool(ids) and ids[0] in right for ids, right in pairs]
    f1 = mean(2 * len(right.intersection(ids)) / (len(ids) + len(right)) for ids, right in pairs)
    return hits, (len(books), f"{100 * mean(hits):.1f}", f"{f1:.3f}" if scheme == "gnd" else None)


def score(data, name, classifier, scheme, *, seconds=None, fields=CONTENTS, books=None):
    mapped = scheme in classifier.schemes
    asked = {"scheme": scheme} if mapped else {"depth": depth_of(scheme)}
    options = Options(limit=5 if scheme == "gnd" else 1, threshold=0, **asked)
    books = books or data.judged(scheme)
    answers = [
        classifier.answer(each, options, explain=False).subjects
        for each in classifier.score(only(books, fields))
    ]
    cut = CUTS[scheme] if mapped else str
    hits, cells = figures(data, scheme, books, [[cut(each.id) for each in found] for found in answers])
    confidences = [found[0].confidence if found else 0.0 for found in answers]
    row(scheme, name, *cells, auroc(confidences, hits), calibration_error(confidences, hits), seconds)


def score_short_records(data, name, classifier, scheme):
    books = [book for book in data.judged(scheme) if book.description]
    for what, fields in (("title", TITLE), ("title and blurb", BLURB)):
        score(data, f"{name}, {what}", classifier, scheme, fields=fields, books=books)


def score_annif(data, annif, backend, scheme, examples):
    books = data.judged(scheme)
    with tempfile.TemporaryDirectory() as folder:
        project = annif.train(folder, backend, data.vocabulary(scheme), examples, data.language)
        found = project.suggest(only(books, CONTENTS), limit=5)
    row(scheme, f"Annif {backend}", *figures(data, scheme, books, found)[1], None, None, None)


def build(data, name, **settings):
    settings.setdefault("model", data.model)
    vocabulary, start = data.vocabulary(name), time.process_time()
    return build_classifier(vocabulary, **settings)[0], round(time.process_time() - start)


def built_in(data, encoder, annif):
    classifier = general_classifier()
    table("The built-in classifier", "scheme", "classifier", *COLUMNS)
    for scheme in CUTS:
        score(data, "general", classifier, scheme)
        score_short_records(data, "general", classifier, scheme)
    table("Its default answers", "scheme", "answers a book", "precision", "of the main one", "mean depth")
    books = [
        replace(text, subjects=book.subjects)
        for text, book in zip(only(data.dev, CONTENTS), data.dev, strict=True)
    ]
    for scheme in ("lcc", "ddc"):
        row(scheme, *evaluate(classifier, books, scheme)["answers"].values())


def no_labels(data, encoder, annif):
    table("Without labels", "scheme", "classifier", *COLUMNS)
    for scheme in SCHEMES:
        vocabulary = data.vocabulary(scheme)
        score(data, "terms", build_classifier(vocabulary, method="terms")[0], scheme)
        score(
            data,
            "topics",
            build(data, scheme, method="topics", model=data.train_model(35, vocabulary))[0],
            scheme,
        )
        classifier, seconds = build(data, scheme)
        score(data, "blend", classifier, scheme, seconds=seconds)
        score_short_records(data, "blend", classifier, scheme)
        if encoder:
            classifier, seconds = build(data, scheme, encoder=encoder)
            score(data, "blend, encoder", classifier, scheme, seconds=seconds)
        if annif:
            score_annif(data, annif, "tfidf", scheme, _vocabulary_as_examples(vocabulary, depth_of(scheme)))


def _vocabulary_as_examples(vocabulary, depth):
    for number, subject in enumerate(vocabulary.subjects):
        if len(path := vocabulary.path(number)) >= depth:
            yield ". ".join([subject.label, *subject.terms]), [vocabulary.subjects[path[depth - 1]].id]


def labels(data, encoder, annif):
    table(f"With labels ({data.language})", "scheme", "classifier", *COLUMNS)
    for scheme in ("lcc", "gnd"):
        books = [
            replace(text, subjects={scheme: tuple(sorted(data.right(book, scheme)))})
            for text, book in zip(only(data.train, CONTENTS), data.train, strict=True)
        ]
        classifier, seconds = build(data, scheme, labelled=books, scheme=scheme)
        score(data, "blend", classifier, scheme, seconds=seconds)
        score_short_records(data, "blend", classifier, scheme)
        if encoder and data.language == "en":
            classifier, seconds = build(data, scheme, labelled=books, scheme=scheme, encoder=encoder)
            score(data, "blend, encoder", classifier, scheme, seconds=seconds)
        for backend in ("svc", "omikuji") if annif else ():
            if (backend, scheme) != ("svc", "gnd"):  # svc takes one label a book
                score_annif(data, annif, backend, scheme, ((text_of(b), b.subjects[scheme]) for b in books))


TASKS = {
    "built-in": (built_in, "en"),
    "no-labels": (no_labels, "en"),
    "labels": (labels, "en"),
    "german": (labels, "de"),
}


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--encoder", help="a hub name or a folder, such as Xenova/all-MiniLM-L6-v2")
    parser.add_argument("--peers", type=Path, default=Path(".venv-peers"), help="where Annif is installed")
    parser.add_argument("--no-annif", action="store_true")
    parser.add_argument("--only", nargs="+", choices=TASKS, default=list(TASKS))
    arguments = parser.parse_args()
    annif = None if arguments.no_annif else Annif.install(arguments.peers)
    data = cache(lambda language: Data(arguments.data, language))
    for task, language in map(TASKS.get, arguments.only):
        task(data(language), arguments.encoder, annif)


if __name__ == "__main__":
    main()
