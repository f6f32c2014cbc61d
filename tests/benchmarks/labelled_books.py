"""The labelled books and the vocabularies that the defaults are fitted on and that accuracy is measured on.

The folder holds:
- books/{en,de}-{train,dev}.jsonl.gz: academic books, with labels of `lcc`, `ddc`, `gnd` and `domain`
- vocabularies/: kallipos.csv, lcc.csv, openalex.csv, gnd.csv, as-published/thema_v1.6_en.json, and
  domains.json, which says what `domain` makes each root right
- trade/en-{train,dev}.jsonl.gz, with a BISAC `section`; trade/deep-dev.jsonl.gz, with `bisac` codes too;
  trade/de-{unlabelled,dev}.jsonl.gz, with a `genre` of trade/genres-de.csv; and trade/bisac.csv
"""

import gzip
import json
import re
from collections import Counter
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from pressmark import artefact
from pressmark.client.files import replacing
from pressmark.document import Document
from pressmark.formats.vocabularies import read_vocabulary
from pressmark.lda.model import TopicModel
from pressmark.lda.settings import choose_settings
from pressmark.lda.training import train
from pressmark.subjects.build import build_classifier
from pressmark.subjects.encoders.fetching import fetch_encoder
from pressmark.subjects.encoders.memo import VectorMemo
from pressmark.subjects.general.data import general_vocabulary
from pressmark.subjects.vocabulary.model import Subject, Vocabulary
from pressmark.subjects.vocabulary.terms import vocabulary_terms
from pressmark.text.analyser import Analyser
from pressmark.text.bags import count_terms

CACHE = Path(__file__).parents[2] / ".cache" / "accuracy"
TITLE = ("title", "subtitle")
CONTENTS, BLURB = (*TITLE, "toc"), (*TITLE, "description")
CUTS = {
    "thema": lambda code: code[0],
    "lcc": lambda code: re.match("[A-Z]*", code)[0],
    "ddc": lambda code: code[:2],
    "bisac": lambda code: code[:3],
}
"""From a code to the part of it that is judged."""
_FILES = {"bisac": "trade/bisac.csv", "genres": "trade/genres-de.csv"}


def only(books, fields):
    return [Document(**{field: getattr(book, field) for field in fields}) for book in books]


def usual(books):
    """Academic books by title and contents, and trade books by title and blurb."""
    return only(books, CONTENTS if any(book.toc for book in books) else BLURB)


class Data:
    """Topic models and the encoder's vectors are kept in .cache between runs."""

    def __init__(self, folder):
        self.folder = folder
        self.domains = json.loads((folder / "vocabularies/domains.json").read_text())
        self.books, self.vocabulary, self.model = map(cache, (self._books, self._vocabulary, self._model))
        self._memos = {}
        lcc = self.vocabulary("lcc")
        self._subclasses = {
            each.id for each, depth in zip(lcc.subjects, lcc.depths, strict=True) if depth == 2
        }
        CACHE.mkdir(parents=True, exist_ok=True)

    def _books(self, name):
        with gzip.open(self.folder / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
            return [Document.from_json(json.loads(line)) for line in lines]

    def _vocabulary(self, name):
        if name == "general":
            return general_vocabulary()
        if name != "thema":
            path = self.folder / _FILES.get(name, f"vocabularies/{name}.csv")
            return Vocabulary(read_vocabulary(path)[0].subjects, "de" if name == "genres" else "en")
        published = json.loads((self.folder / "vocabularies/as-published/thema_v1.6_en.json").read_bytes())
        return Vocabulary(
            Subject(code["CodeValue"], code["CodeDescription"], tuple(filter(None, [code["CodeParent"]])))
            for code in published["CodeList"]["ThemaCodes"]["Code"]
            if str(code["CodeValue"])[0].isalpha()
        )

    def _model(self, books):
        path = CACHE / f"model-{books.replace('/', '-')}"
        if not path.exists():
            artefact.write(self.train_model(books).to_artefact(), "model", path)
        return TopicModel.from_artefact(artefact.read("model", path))

    def train_model(self, books, topics=None, vocabulary=None):
        analyser = Analyser(books.partition("/")[2][:2])
        bags = count_terms(
            usual(self.books(books)), analyser, keep=vocabulary and vocabulary_terms(vocabulary, analyser)
        )
        return train(bags, analyser, choose_settings(bags, topics=topics, seed=1)).model

    def right(self, book, scheme):
        """The subjects, or the judged parts of codes, that agree with the book's labels."""
        labels = book.subjects.get("section" if scheme == "bisac" else scheme, ())
        if scheme == "lcc":
            return set(map(CUTS["lcc"], labels)) & self._subclasses
        if scheme in ("ddc", "gnd", "bisac"):
            return set(map(CUTS.get(scheme, str), labels))
        if scheme == "genres":
            genres = self.vocabulary(scheme)
            return {genres.subjects[genres.path(genres.index[each])[0]].id for each in book.subjects["genre"]}
        if scheme == "thema" and "section" in book.subjects:
            return {letter for section in book.subjects["section"] for letter in _thema_letters(section)}
        domains = set(book.subjects.get("domain", ()))
        return {root for root, fitting in self.domains[scheme].items() if domains.intersection(fitting)}

    def judged(self, books, scheme):
        return [book for book in self.books(books) if self.right(book, scheme)]

    def labelled(self, books, scheme):
        """With the labels as a user would give them."""
        found = self.books(books)
        suffix = "000000" if scheme == "bisac" else ""
        return [
            replace(
                text, subjects={scheme: tuple(each + suffix for each in sorted(self.right(book, scheme)))}
            )
            for text, book in zip(usual(found), found, strict=True)
        ]

    def memo(self, encoder):
        if encoder and encoder not in self._memos:
            path = _vectors(encoder)
            self._memos[encoder] = VectorMemo(
                fetch_encoder(encoder), artefact.read("vectors", path) if path.exists() else None
            )
        return self._memos.get(encoder)

    def build(self, vocabulary, encoder, **settings):
        """The classifier also answers through the kept vectors, which are the encoder's own."""
        memo = self.memo(encoder)
        return build_classifier(vocabulary, encoder=memo, **settings)[0].reading_with(memo)

    def keep_vectors(self):
        for encoder, memo in self._memos.items():
            if memo.encoded:
                kept, path = memo.to_artefact(), _vectors(encoder)
                parts = [kept.arrays, *([artefact.read("vectors", path).arrays] if path.exists() else [])]
                keys, vectors = (
                    np.concatenate([part[name] for part in parts]) for name in ("keys", "vectors")
                )
                keys, firsts = np.unique(keys, return_index=True)
                with replacing(path) as draft:
                    artefact.write(
                        replace(kept, arrays={"keys": keys, "vectors": vectors[firsts]}), "vectors", draft
                    )


@cache
def _thema_letters(section):
    """The Thema sections that a fifth or more of `general`'s subjects in a BISAC section lie in."""
    codes = (each.mappings for each in general_vocabulary().subjects)
    letters = Counter(each["thema"][0][0] for each in codes if each["bisac"][0][:3] == section)
    return [letter for letter, count in letters.items() if 5 * count >= letters.total()]


def _vectors(encoder):
    return CACHE / f"vectors-{Path(encoder).name}"


@contextmanager
def opened(folder):
    data = Data(folder)
    try:
        yield data
    finally:
        data.keep_vectors()
