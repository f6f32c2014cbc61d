"""Keyword discovery (King, Lam and Roberts 2017): from some books on a concept to words for the rest."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from pressmark.keywords.counts import Rows, document_frequencies, examples, term_counts
from pressmark.keywords.metrics import METRICS, Numbers, chi_square
from pressmark.keywords.partition import MIN_AUC, Partition, partition
from pressmark.keywords.query import Node, phrases
from pressmark.keywords.rounds import Discovery, DiscoveryOptions, Keyword
from pressmark.text.bags import Bags

_DEFAULTS = DiscoveryOptions()
_PLAIN_CHANGE = 3.84
"""Chi-square at the 5% level."""
_TREND_BOOKS = 5
"""A keyword drifts only on the evidence of this many books."""
_NO_ROWS: Rows = np.empty(0, np.intp)
_EMPTY_REFERENCE = (
    "The reference query finds no document, so there is nothing to learn from. "
    "Check its spelling, or widen it with OR."
)
_EMPTY_SEARCH = (
    "The search set holds no document outside the reference set. "
    "Narrow the reference query, or widen the search."
)
_NOTHING_ADDED = "No document has been added to the search set since, apart from reference documents."
_EMPTY_NONTARGET = (
    "Every document of the search set looks like the reference set, so there is nothing to contrast them "
    "with. The target keywords are ranked by frequency. Widen the search to get both lists."
)


def discover(
    bags: Bags,
    reference: Iterable[str],
    search: Iterable[str] | None = None,
    *,
    query: Node | None = None,
    added: Iterable[str] | None = None,
    options: DiscoveryOptions = _DEFAULTS,
) -> Discovery:
    """`reference` and `search` are document ids; those that `bags` lacks are passed over.

    The search set defaults to the whole corpus, and never includes the reference set. `query` is the one that
    picked the reference set: the classifiers are not shown its words. With `added`, the classifiers learn
    from the whole search set, but only these of its documents are sorted and counted.
    """
    reference_rows = _rows(bags, reference)
    search_rows = np.setdiff1d(
        np.arange(len(bags)) if search is None else _rows(bags, search), reference_rows
    )
    asked = np.isin(search_rows, search_rows if added is None else _rows(bags, added))
    found = Discovery("ok", None, options, len(reference_rows), int(asked.sum()))
    if not len(reference_rows):
        return replace(found, status="empty_reference", explanation=_EMPTY_REFERENCE)

    table = _Table(bags, reference_rows)
    if not found.search_size:
        explanation = _NOTHING_ADDED if len(search_rows) else _EMPTY_SEARCH
        found = replace(found, status="empty_search", explanation=explanation)
        return replace(found, reference_keywords=table.reference_keywords(options))

    hidden = _own_terms(bags, query)
    if added is not None:
        # No reference document holds a word that has just come in, so it would count against its books.
        hidden |= document_frequencies(table.counts[search_rows[asked]]) == table.in_corpus
    split = partition(table.counts, reference_rows, search_rows, hidden, options.seed)
    search_rows = search_rows[asked]
    split = replace(split, votes=split.votes[asked], likeness=split.likeness[asked])
    best_first = np.lexsort((-split.likeness, -split.votes))
    targets = int((split.votes >= options.min_votes).sum())
    # The clearest examples of either set come first.
    table.divide(search_rows[best_first[:targets]], search_rows[best_first[targets:]][::-1])
    found = replace(found, classifiers=split.verdicts, reference_keywords=table.reference_keywords(options))
    if not targets:
        return replace(found, status="empty_target", explanation=_why_no_target(split))
    if targets == len(search_rows):
        found = replace(found, status="empty_nontarget", explanation=_EMPTY_NONTARGET)
        options = replace(options, metric="frequency")
    target_keywords, nontarget_keywords = table.both_lists(options)
    return replace(
        found,
        target_ids=tuple(bags.ids[row] for row in table.target),
        target_keywords=target_keywords,
        nontarget_keywords=nontarget_keywords,
    )


@dataclass(frozen=True)
class Drift:
    entered: tuple[Keyword, ...]
    """Target keywords that the earlier round did not list, and that a larger share of targets now hold."""
    left: tuple[Keyword, ...]
    """The earlier round's target keywords that are no longer listed, and that a smaller share now hold."""
    new_target_ids: tuple[str, ...]

    def to_json(self) -> dict[str, object]:
        return {
            "entered": [keyword.to_json() for keyword in self.entered],
            "left": [keyword.to_json() for keyword in self.left],
            "new_target_ids": list(self.new_target_ids),
        }


def drift(bags: Bags, earlier: Discovery, later: Discovery) -> Drift:
    """What changed between two runs of a search. `bags` is the corpus as it was for the later one.

    To see what has drifted in, give the later run the ids of the books `added` since.
    """
    if not later.target_ids:
        return Drift((), (), ())
    counts, index = term_counts(bags), bags.dictionary.index
    rows_then, rows_now = _rows(bags, earlier.target_ids), _rows(bags, later.target_ids)
    then, now = (document_frequencies(counts[rows]).astype(float) for rows in (rows_then, rows_now))
    plain = chi_square(now, then, len(rows_now), len(rows_then)) > _PLAIN_CHANGE
    gains = np.sign(now * len(rows_then) - then * len(rows_now)) * plain
    if not len(rows_then):  # with no earlier target left, every keyword is news
        gains = np.ones_like(gains)
    gains *= np.where(gains > 0, now, np.minimum(then, len(rows_now))) >= _TREND_BOOKS

    def gain(keyword: Keyword) -> float:
        term = index.get(keyword.stems)
        return -1.0 if term is None else float(gains[term])

    listed_then, listed_now = ({each.stems for each in run.target_keywords} for run in (earlier, later))
    known = set(earlier.target_ids)
    return Drift(
        tuple(each for each in later.target_keywords if each.stems not in listed_then and gain(each) > 0),
        tuple(each for each in earlier.target_keywords if each.stems not in listed_now and gain(each) < 0),
        tuple(each for each in later.target_ids if each not in known),
    )


class _Table:
    """The number of documents that hold each term, in each set."""

    def __init__(self, bags: Bags, reference: Rows) -> None:
        self.bags, self.reference = bags, reference
        self.counts = term_counts(bags)
        self.in_corpus = document_frequencies(self.counts)
        self.in_reference = document_frequencies(self.counts[reference])
        self.divide(_NO_ROWS, _NO_ROWS)

    def divide(self, target: Rows, nontarget: Rows) -> None:
        self.target, self.nontarget = target, nontarget
        self.in_target = document_frequencies(self.counts[target])
        self.in_nontarget = document_frequencies(self.counts[nontarget])

    def reference_keywords(self, options: DiscoveryOptions) -> tuple[Keyword, ...]:
        terms = np.flatnonzero(self.in_reference)
        return self._best(terms, self.in_reference[terms].astype(float), self.reference, options.limit)

    def both_lists(self, options: DiscoveryOptions) -> tuple[tuple[Keyword, ...], tuple[Keyword, ...]]:
        a, b = self.in_target.astype(float), self.in_nontarget.astype(float)
        n_a, n_b = len(self.target), len(self.nontarget)
        metric = METRICS[options.metric]
        against = b * n_a > a * n_b
        pro = np.flatnonzero(~against & (a > 0) & (a >= options.min_precision * (a + b)))
        con = np.flatnonzero(against)
        return (
            self._best(pro, metric(a[pro], b[pro], n_a, n_b), self.target, options.limit),
            self._best(con, metric(b[con], a[con], n_b, n_a), self.nontarget, options.limit),
        )

    def _best(self, terms: Rows, scores: Numbers, rows: Rows, limit: int) -> tuple[Keyword, ...]:
        order = np.argsort(-scores, kind="stable")[:limit]
        dictionary = self.bags.dictionary
        shown = examples(self.bags, self.counts, rows, terms[order])
        return tuple(
            Keyword(
                term=dictionary.written[term],
                stems=dictionary.terms[term],
                score=float(score),
                documents=int(self.in_corpus[term]),
                reference=int(self.in_reference[term]),
                target=int(self.in_target[term]),
                nontarget=int(self.in_nontarget[term]),
                examples=ids,
            )
            for term, score, ids in zip(terms[order], scores[order], shown, strict=True)
        )


def _rows(bags: Bags, ids: Iterable[str]) -> Rows:
    wanted = set(ids)
    return np.flatnonzero([each in wanted for each in bags.ids])


def _own_terms(bags: Bags, query: Node | None) -> NDArray[np.bool_]:
    stems = {stem for phrase in phrases(query) for stem in phrase.stems} if query else set()
    return np.array([not stems.isdisjoint(term.split(" ")) for term in bags.dictionary.terms], bool)


def _why_no_target(split: Partition) -> str:
    if not split.verdicts:
        return (
            "Apart from the query's own words, the reference documents hold no term that occurs twice in the "
            "corpus, so there is nothing to learn from. Widen the reference query, or add contents."
        )
    if all(verdict.auc is not None and verdict.auc < MIN_AUC for verdict in split.verdicts):
        return (
            "No classifier can tell the reference set from the search set: apart from the query's own words, "
            "nothing sets its documents apart. Use a more specific reference query, or a wider search."
        )
    if split.votes.any():
        return "No document of the search set got enough votes. Lower min_votes."
    return (
        "No document of the search set looks like the reference set. "
        "The reference query may have found them all already; if not, widen it or the search."
    )
