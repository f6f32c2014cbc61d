"""What every part of the benchmark is given, and what it hands back."""

import gzip
import json
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np
from scipy.special import gammaln

from pressmark import artefact
from pressmark.document import Document
from pressmark.lda.settings import TrainingSettings
from pressmark.text.analyser import Analyser
from pressmark.text.bags import Bags, count_terms

ALPHA_SUM = 5.0
BETA = 0.01
MIN_DOCUMENTS = 5
USUAL_TOPICS = 200
"""For the rows that are measured at one number of topics."""


@dataclass(frozen=True)
class Row:
    name: str
    ours: str
    theirs: str
    result: str
    target: str = ""
    holds: bool | None = None
    """None where the row has no target, or could not be measured."""
    note: str = ""
    figures: dict = field(default_factory=dict)
    """The numbers behind the row, for results.json."""


@dataclass(frozen=True)
class Workload:
    """The tokens that every sampler gets. The folder has them as an artefact, and as raw int32."""

    name: str
    bags: Bags
    folder: Path

    def log_likelihood(self, assignments, topics):
        """log p(w, z) for each token. Every sampler's assignments are scored by this."""

        def rising(counts, prior):
            return (gammaln(counts + prior) - gammaln(prior)).sum()

        def occurrences(rows):
            return np.unique(rows.astype(np.int64) * topics + assignments, return_counts=True)[1]

        lengths, terms = np.diff(self.bags.offsets), len(self.bags.dictionary)
        documents = np.repeat(np.arange(len(lengths)), lengths)
        of_topics = rising(occurrences(documents), ALPHA_SUM / topics) - rising(lengths, ALPHA_SUM)
        of_words = rising(occurrences(self.bags.words), BETA) - rising(np.bincount(assignments), terms * BETA)
        return float(of_topics + of_words) / len(assignments)


@dataclass
class Bench:
    books: list[Document]
    peers: Path
    scratch: Path
    topics: list[int]
    sweeps: int
    seeds: range
    at_once: int
    lcc: Path
    workloads: list[Workload] = field(default_factory=list)
    runs: list = field(default_factory=list)
    """Every training so far, for the plot."""

    @cached_property
    def words(self):
        return self._counted("single words", Analyser(biwords=False))

    @cached_property
    def biwords(self):
        return self._counted("words and biwords", Analyser(biwords=True))

    def _counted(self, name, analyser):
        bags = count_terms(self.books, analyser, min_documents=MIN_DOCUMENTS)
        ids = [name for name, length in zip(bags.ids, np.diff(bags.offsets), strict=True) if length]
        self.workloads.append(
            self.save(name, Bags(ids, np.unique(bags.offsets), bags.words, bags.dictionary))
        )
        return self.workloads[-1]

    def save(self, name, bags):
        folder = self.scratch / name
        folder.mkdir()
        artefact.write(bags.to_artefact(), "bags", folder / "bags")
        bags.offsets.astype("<i4").tofile(folder / "offsets")
        bags.words.astype("<i4").tofile(folder / "words")
        return Workload(name, bags, folder)


def english_books(folder):
    books = []
    for path in sorted(folder.glob("*.jsonl*")):
        with (gzip.open if path.suffix == ".gz" else open)(path, "rb") as lines:
            books += [Document.from_json(json.loads(line)) for line in lines if line.strip()]
    return [book for book in books if book.language in (None, "en")]


def fixed_priors(topics, sweeps, seed):
    return TrainingSettings(topics, sweeps, seed, ALPHA_SUM / topics, BETA, optimize_priors=False)
