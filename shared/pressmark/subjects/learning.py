"""Learning from a user's labelled books.

Books that are a fair sample of the catalogue also show, on some that are held out, how far to trust them and
how sure the answers are. Other books, such as a cataloguer's first verdicts, move only their look-alikes.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pressmark.document import Document
from pressmark.errors import InputError
from pressmark.subjects.arrays.dense import softmax, sum_groups
from pressmark.subjects.arrays.kernels import Floats, Ints, greatest
from pressmark.subjects.arrays.rows import stack
from pressmark.subjects.blend import Blend
from pressmark.subjects.fingerprints import fingerprints
from pressmark.subjects.general.data import shelf
from pressmark.subjects.linear.features import Collector, Features, Inputs
from pressmark.subjects.linear.model import LinearModel
from pressmark.subjects.linear.svm import train_margins
from pressmark.subjects.ranking.regression import Choice, Outcome, candidates, fit_choices, fit_outcomes
from pressmark.subjects.ranking.supervised import Supervised
from pressmark.subjects.reading import Batch, Reader
from pressmark.subjects.reports.metrics import is_right_at_its_depth, ratio
from pressmark.subjects.vocabulary.hierarchy import Hierarchy

_FOLDS = 6
_ENOUGH_HELD_OUT, _MOST_HELD_OUT = 1500, 3000
_TITLE_EVERY = 4
_BY_TITLE = "\0"
"""The id of a held-out book that comes a second time, by its title alone."""
_COMPARED_BOOKS, _MOST_ROOTS = 300, 100
_LEAST_CONTRASTS = 300
_WINNING_LEAD, _GREATEST_GAP = 2.0, 25.0
_PLAUSIBLE_SHARE = 0.3
"""An unlabelled book with this share of a subject is no counter-example of it."""
_JUDGED_GROUPS = 4
_WEIGHTS_PRIOR, _CONFIDENCE_PRIOR = 10.0, 20.0
_FITTED_START = {
    "margin": 1.0,
    "share": 0.5,
    "share if few": 0.4,
    "share if new": 0.0,
    "new": 0.0,
    "examples": 0.0,
}
_NEVER_AGAINST = ("margin", "share", "behind", "evidence", "agreement", "share if few", "share if new")

Tick = Callable[[float], None]


class Labelled(NamedTuple):
    book: Document
    subjects: list[int]


@dataclass
class Examples:
    """Labelled books, read once and kept as numbers."""

    books: Collector = field(default_factory=Collector)
    subjects: list[list[int]] = field(default_factory=list)
    fingerprints: list[int] = field(default_factory=list)
    folds: list[dict[int, Labelled]] = field(default_factory=lambda: [{} for _ in range(_FOLDS)])
    """The books that may be held out, by their numbers. Copies of a book are in one fold."""
    fold_of: list[int] = field(default_factory=list)


class Learnt(NamedTuple):
    blend: Blend
    report: dict[str, Any]
    held_out: list[tuple[Document, list[int], bool]]
    """Books with their subjects, and whether each was answered rightly by what was learnt without it."""


class _Case(NamedTuple):
    """Held-out books, with what was learnt without them."""

    batch: Batch
    subjects: list[list[int]]
    supervised: Supervised


def read_examples(
    blend: Blend, reader: Reader, labelled: Iterable[Labelled], tick: Callable[[], None]
) -> Examples:
    examples = Examples()

    def books() -> Iterator[Document]:
        for each in labelled:
            prints = fingerprints(each.book)
            fold = next(iter(prints), 0) % _FOLDS
            if len(examples.folds[fold]) < (_MOST_HELD_OUT if fold == 0 else _ENOUGH_HELD_OUT):
                examples.folds[fold][len(examples.subjects)] = each
            examples.fold_of.append(fold)
            examples.subjects.append(each.subjects)
            examples.fingerprints += prints
            yield each.book

    for batch in reader.read(books(), blend.hierarchy.size):
        tick()
        examples.books.add(_with_concepts(blend, batch))
    return examples


def learn(
    blend: Blend, reader: Reader, examples: Examples, catalogue: Sequence[Document], tick: Tick
) -> Learnt:
    """`catalogue` is a random sample of the books that the classifier is for. It may be empty."""
    if not examples.books.names:
        raise InputError("None of the labelled books has any words to learn from.", field="labels")
    trainer = _Trainer(blend, reader, examples, tick)
    is_fair = _is_fair_sample(blend, reader, examples, catalogue)
    report: dict[str, Any] = {
        "subjects_with_examples": trainer.taught,
        "fair_sample": is_fair,
        "held_out": 0,
        "held_out_precision": None,
    }
    if not is_fair:
        seen = set(examples.fingerprints)
        contrasts = [book for book in catalogue if seen.isdisjoint(fingerprints(book))]
        if blend.general and (lacking := _LEAST_CONTRASTS - len(contrasts)) > 0:
            contrasts += [each.book for each in shelf()[:: len(shelf()) // lacking]]
        trainer.contrast_with(contrasts)
        supervised = trainer.train(None)
        supervised = replace(supervised, shortfall=_shortfall(blend, reader, examples, supervised))
        return Learnt(replace(blend, supervised=supervised), report, [])
    if not (cases := list(trainer.cases())):
        return Learnt(replace(blend, supervised=trainer.train(None)), report, [])
    weights = fit_choices(list(_choices(blend, cases, tick)), _FITTED_START, _WEIGHTS_PRIOR, _NEVER_AGAINST)
    outcomes, judged = _outcomes(
        blend, [each._replace(supervised=replace(each.supervised, weights=weights)) for each in cases], tick
    )
    start = {name: weight for name, weight in blend.calibration.items() if not name.startswith("in ")}
    start |= {"behind": 0.0, "margin": 0.0}
    confidence = fit_outcomes(outcomes, start, _CONFIDENCE_PRIOR, _NEVER_AGAINST) if outcomes else start
    report |= {
        "held_out": trainer.held_out,
        "held_out_precision": ratio(sum(right for _, _, right in judged), len(judged)),
    }
    supervised = replace(trainer.train(None), weights=weights, confidence=confidence)
    return Learnt(replace(blend, supervised=supervised), report, judged)


class _Trainer:
    def __init__(self, blend: Blend, reader: Reader, examples: Examples, tick: Tick) -> None:
        self._blend, self._reader, self._examples, self._tick = blend, reader, examples, tick
        hierarchy, parameters = blend.hierarchy, blend.parameters
        counts = np.bincount(
            [subject for each in examples.subjects for subject in each], minlength=hierarchy.size
        )
        self._groups, self.taught, self.held_out = _groups(hierarchy, counts > 0), int((counts > 0).sum()), 0
        is_deepest = hierarchy.branches @ counts == counts
        self._settled = (counts >= parameters.settling_books) & is_deepest & hierarchy.assignable
        self._labels = stack(
            ((self._groups[each], np.ones(len(each), np.float32)) for each in examples.subjects), self.taught
        )
        self._matrices: tuple[Features, sparse.csr_array, Floats] | None = None

    def contrast_with(self, books: Sequence[Document]) -> None:
        """Adds unlabelled books as counter-examples.

        Without them, all books would look like those of one shelf.
        """
        rows = [self._labels]
        for batch in self._reader.read(books, self._blend.hierarchy.size):
            self._tick(0)
            judgement, ranking = self._blend.rank(batch)
            self._examples.books.add(judgement.batch if judgement else batch)
            shares = sum_groups(ranking.shares, self._groups, self._groups.max() + 1)[:, : self.taught]
            rows.append(sparse.csr_array(-(shares > _PLAUSIBLE_SHARE).astype(np.float32)))
        self._labels = sparse.vstack(rows, format="csr")

    def train(self, without_fold: int | None) -> Supervised:
        blend, parameters = self._blend, self._blend.parameters
        if self._matrices is None:
            features = Features.fit(self._examples.books, parameters.block_lengths)
            self._matrices = features, *features.matrices(self._examples.books.inputs)
        features, rows, vectors = self._matrices
        books = (
            slice(None)
            if without_fold is None
            else np.flatnonzero(np.array(self._examples.fold_of) != without_fold)
        )
        labels = self._labels[books].T.tocsr()
        done = 0.7 if without_fold is None else 0.0
        weights = train_margins(
            rows[books],
            vectors[books],
            labels,
            parameters.svm_cost,
            lambda part: self._tick(done + 0.3 * part),
        )
        novelty = np.ones(self._groups.max() + 1, np.float32)
        novelty[: self.taught] /= 1 + (labels > 0).sum(axis=1)
        model = LinearModel(features, *weights)
        return Supervised(
            model,
            self._groups,
            novelty,
            np.zeros_like(novelty),
            self._settled,
            parameters.label_weights,
            blend.calibration,
            parameters,
        )

    def cases(self) -> Iterator[_Case]:
        """Holds out one fold after another, until there are enough books.

        Some come again by their titles alone.
        """
        for fold, books in enumerate(self._examples.folds):
            if self.held_out >= _ENOUGH_HELD_OUT or not 0 < len(books) < len(self._examples.subjects):
                continue
            self.held_out += len(books)
            supervised, held_out = self.train(fold), list(books.values())
            held_out += [
                Labelled(Document(_BY_TITLE, book.title, book.subtitle), subjects)
                for book, subjects in held_out[::_TITLE_EVERY]
                if book.title and (book.toc or book.description or book.text)
            ]
            subjects = (each.subjects for each in held_out)
            for batch in self._reader.read((each.book for each in held_out), self._blend.hierarchy.size):
                yield _Case(batch, [next(subjects) for _ in range(len(batch))], supervised)


def _with_concepts(blend: Blend, batch: Batch) -> Batch:
    return blend.general.judge(batch).batch if blend.general else batch


def _is_fair_sample(blend: Blend, reader: Reader, examples: Examples, catalogue: Sequence[Document]) -> bool:
    """Whether the labelled books are like the catalogue, by what the classifier said of both before it
    learnt.
    """
    least, seen = blend.parameters.fair_sample, set(examples.fingerprints)
    commonest = np.bincount([each[0] for each in examples.subjects]).max()
    if commonest > least["one subject"] * len(examples.subjects):
        return False
    if (
        catalogue
        and np.mean([not seen.isdisjoint(fingerprints(book)) for book in catalogue]) > least["overlap"]
    ):
        return True
    if len(examples.subjects) < least["books"]:
        return False
    if not catalogue:
        return True
    labelled = [each.book for fold in examples.folds for each in fold.values()]
    (ours, our_sureness), (all_books, sureness) = (
        _impression(blend, reader, each) for each in (labelled, catalogue)
    )
    overlap = np.minimum(ours, all_books).sum() if len(ours) <= _MOST_ROOTS else 1
    return bool(overlap >= least["overlap"] and our_sureness >= least["sureness"] * sureness)


def _shortfall(blend: Blend, reader: Reader, examples: Examples, supervised: Supervised) -> Floats:
    """For each group, the mean log-odds by which its examples lost, times the part of them that did.

    So verdicts that the views agreed with change nothing.
    """
    labelled = [each for fold in examples.folds for each in fold.values()]
    subjects, (books, lost, gaps) = (
        (each.subjects for each in labelled),
        np.zeros((3, len(supervised.novelty))),
    )
    for batch in reader.read((each.book for each in labelled), blend.hierarchy.size):
        for logs in np.log(supervised.group_shares(blend.rank(batch)[1].shares)):
            groups = np.unique(supervised.groups[next(subjects)])
            gap = np.delete(logs, groups).max(initial=logs.min()) - logs[groups] + _WINNING_LEAD
            books[groups] += 1
            lost[groups] += gap > 0
            gaps[groups] += np.clip(gap, 0, _GREATEST_GAP)
    return np.asarray(gaps * lost / np.maximum(books, 1) ** 2, np.float32)


def _impression(blend: Blend, reader: Reader, books: Sequence[Document]) -> tuple[Floats, float]:
    """The books' mean share of each root, and the mean of their best root's."""
    hierarchy, some = blend.hierarchy, books[:: -(-len(books) // _COMPARED_BOOKS)]
    batches = reader.read(some, hierarchy.size)
    shares = np.concatenate(
        [hierarchy.add_up(blend.rank(each)[1].shares)[:, hierarchy.roots] for each in batches]
    )
    return shares.mean(axis=0), float(shares.max(axis=1).mean())


def _groups(hierarchy: Hierarchy, labelled: NDArray[np.bool_]) -> Ints:
    """A subject without labels joins its parent's group.

    As many groups, they would win books by their number.
    """
    groups = np.where(labelled, np.cumsum(labelled) - 1, -1).astype(np.int32)
    count = int(labelled.sum())
    for subject in hierarchy.vocabulary.order:
        if groups[subject] < 0:
            parent = hierarchy.vocabulary.main_parent(subject)
            groups[subject], count = (count, count + 1) if parent is None else (groups[parent], count)
    return groups


def _choices(blend: Blend, cases: Sequence[_Case], tick: Tick) -> Iterator[Choice]:
    """Each held-out book chooses each of its groups from among the wrong ones."""
    random = np.random.default_rng(0)
    for batch, subjects, supervised in cases:
        tick(0.5)
        judgement, ranking = blend.rank(batch)
        margins = supervised.model.margins(Inputs.of(judgement.batch if judgement else batch)).values
        shares = supervised.group_shares(ranking.shares)
        features = supervised.features(margins, shares)
        table = np.stack([np.broadcast_to(features[name], shares.shape) for name in _FITTED_START], axis=2)
        likelihood = softmax(4 * features["margin"]) + shares
        for book, labels in enumerate(subjects):
            right = np.unique(supervised.groups[labels])
            is_wrong = np.ones(shares.shape[1], bool)
            is_wrong[right] = False
            wrong, log_counts = candidates(likelihood[book], is_wrong, random)
            for group in right:
                yield Choice(table[book, [group, *wrong]], np.append(0, log_counts), 1, 1 / len(right))


def _outcomes(
    blend: Blend, cases: Sequence[_Case], tick: Tick
) -> tuple[list[Outcome], list[tuple[Document, list[int], bool]]]:
    """How the held-out books' likeliest answers fared, and whether each book's first was right."""
    hierarchy, vocabulary = blend.hierarchy, blend.hierarchy.vocabulary
    outcomes, judged = [], []
    for batch, subjects, supervised in cases:
        tick(0.6)
        heads = np.zeros(len(supervised.novelty), int)
        deepest_first = np.argsort(-hierarchy.depths, kind="stable")
        heads[supervised.groups[deepest_first]] = deepest_first
        found = replace(blend, supervised=supervised).score(batch)
        for book, scores, labels in zip(batch.documents, found, subjects, strict=True):
            if book.id != _BY_TITLE:
                judged.append(
                    (book, labels, bool(scores and is_right_at_its_depth(hierarchy, scores.shares, labels)))
                )
            if scores and scores.signs:
                implied = hierarchy.with_ancestors(labels)
                likeliest = greatest(supervised.group_shares(scores.own[None])[0], _JUDGED_GROUPS)[0]
                first, *others = heads[likeliest].tolist()
                for subject, weight in (
                    dict.fromkeys([*others, *vocabulary.path(first)], 0.25) | {first: 1.0}
                ).items():
                    share, root_share = (
                        scores.shares.item(subject),
                        scores.shares.item(vocabulary.path(subject)[0]),
                    )
                    outcomes.append(
                        Outcome(
                            scores.signs(share, max(share, root_share), subject), subject in implied, weight
                        )
                    )
    return outcomes, judged
