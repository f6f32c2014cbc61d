"""The built-in vocabulary as background knowledge for any other English one.

A scheme's labels are a few words each, and a book seldom uses them. But `general` knows that "eigenvalue" and
"Algebra" belong together. So books and subjects are both read as mixtures of its subjects, here called
concepts, and compared as such. Its codes in other schemes play no part in this.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy import sparse

from pressmark.compiling import FLOATS, FLOATS_OUT, INTS_OUT, compiled
from pressmark.document import Form
from pressmark.subjects import kernels
from pressmark.subjects.builtin import general_vocabulary
from pressmark.subjects.kernels import LINKS, Floats, Ints, Links, add_up, keep_greatest
from pressmark.subjects.matching import Matcher, rarity
from pressmark.subjects.odds import softmax
from pressmark.subjects.restriction import Restriction
from pressmark.subjects.rows import NO_ENTRIES, Lexicon, Rows, each_row, stack
from pressmark.subjects.style import PLAIN, Style
from pressmark.subjects.vocabulary.hierarchy import Hierarchy
from pressmark.subjects.wording import weigh_subjects
from pressmark.text.analyser import Analyser, WordLists
from pressmark.text.words import SPELT

LANGUAGE = "en"
BIWORD_WEIGHT = 0.85
_BOOK_SHARPNESS, _SUBJECT_SHARPNESS = 6.0, 12.0
_CONCEPTS = 32
_OWN_CONCEPTS = 16
_CONTEXT = 0.3
"""The weight of a parent's words in reading a subject: "General" under "Optics" is about optics."""
_BOOKISH = (
    "book volume edition series chapter page author reader read new one two three first best great complete "
    "introduction guide general other include use make get take help need way world time year day people work"
)
"""Words that any blurb may hold, whatever labels they also stand in."""
_BOOKISH_WEIGHT = 0.3


@dataclass(frozen=True, slots=True)
class Concepts:
    matcher: Matcher
    """Of `general`. Its terms are the first of the classifier's lexicon."""
    fiction: Floats
    non_fiction: Floats

    @property
    def size(self) -> int:
        return len(self.fiction)

    def of_book(
        self, terms: Ints, weights: Floats, form: Form | None = None, style: Style = PLAIN
    ) -> tuple[Ints, Floats]:
        """A unit vector over the strongest concepts, of all levels."""
        fit = form and (self.fiction if form == "fiction" else self.non_fiction)
        logits = self.logits(terms, weights, _BOOK_SHARPNESS, fit, style)
        return NO_ENTRIES if logits is None else self.vector(softmax(logits, fit))

    def logits(
        self, terms: Ints, weights: Floats, sharpness: float, fit: Floats | None = None, style: Style = PLAIN
    ) -> Floats | None:
        means, factor = self.matcher.read(terms, weights, fit)
        return self.matcher.logits(style, (means, factor * sharpness)) if factor else None

    def vector(self, own: Floats) -> tuple[Ints, Floats]:
        concepts, values = np.empty(_CONCEPTS, np.int32), np.empty(_CONCEPTS, np.float32)
        size = _unit_roots(self.matcher.shape.links, own, concepts, values)
        return concepts[:size], values[:size]

    def of_branches(self, hierarchy: Hierarchy, own: sparse.csr_array) -> Rows:
        """[concept, subject]: each branch's unit vector, from the mixtures of its subjects."""
        children, parents, parts = hierarchy.links
        above = sparse.csr_array((_CONTEXT * parts, (children, parents)), (hierarchy.size,) * 2)
        texts = (2 * (own + above @ (own + above @ own))).log1p().astype(np.float32)
        logits = (self.logits(terms, weights, _SUBJECT_SHARPNESS) for terms, weights in each_row(texts))
        kept = (
            NO_ENTRIES if each is None else kernels.greatest(softmax(each), _OWN_CONCEPTS) for each in logits
        )
        summed = hierarchy.branches @ stack(kept, self.size)
        vectors = (
            self.vector(kernels.sum_groups(shares, numbers, self.size))
            for numbers, shares in each_row(summed)
        )
        return Rows.of(stack(vectors, self.size).T)


@compiled(LINKS, FLOATS, INTS_OUT, FLOATS_OUT)
def _unit_roots(links: Links, own: Floats, concepts: Ints, values: Floats) -> int:
    """The square roots of the greatest shares, scaled to length 1."""
    shares, total = own.copy(), 0.0
    add_up(links, shares)
    size = keep_greatest(shares, concepts, values)
    for place in range(size):
        total += values[place]
    for place in range(size):
        values[place] = np.sqrt(values[place] / total)
    return size


def read_general(analyser: Analyser) -> tuple[Concepts, Lexicon, Floats]:
    """Also the lexicon, and how telling each of its terms is."""
    return _read_general(analyser.biwords, analyser.lists)


@lru_cache(maxsize=2)
def _read_general(biwords: bool, lists: WordLists) -> tuple[Concepts, Lexicon, Floats]:
    vocabulary = general_vocabulary()
    analyser = Analyser(LANGUAGE, biwords, lists)
    lexicon, own = weigh_subjects(vocabulary, analyser, Lexicon(()))
    importance = rarity(own) * biword_weights(lexicon)
    bookish = set(analyser.terms(_BOOKISH.replace(" ", ". "), "label"))
    importance[[term.partition(SPELT)[0] in bookish for term in lexicon.index]] *= _BOOKISH_WEIGHT
    restriction = Restriction(vocabulary)
    fiction, non_fiction = (restriction.weights(form, None)[0] for form in ("fiction", "non-fiction"))
    assert fiction is not None
    assert non_fiction is not None
    concepts = Concepts(Matcher.build(Hierarchy(vocabulary), own, importance), fiction, non_fiction)
    return concepts, lexicon, importance


def biword_weights(lexicon: Lexicon) -> Floats:
    return np.array([BIWORD_WEIGHT if " " in term else 1 for term in lexicon.index], np.float32)
