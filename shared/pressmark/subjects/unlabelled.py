"""Building `blend` from a vocabulary and, where there are any, a topic model and an encoder."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from pressmark.subjects import concepts, kernels
from pressmark.subjects.blend import BlendScorer
from pressmark.subjects.kernels import Floats, Ints
from pressmark.subjects.matching import Matcher
from pressmark.subjects.reading import Reader
from pressmark.subjects.rows import NO_ENTRIES, Lexicon, Rows, stack
from pressmark.subjects.views import CONCEPTS, WORDS, Clues, Views
from pressmark.subjects.vocabulary.hierarchy import Hierarchy
from pressmark.subjects.wording import weigh_subjects
from pressmark.text.keys import keys_of

if TYPE_CHECKING:
    from pressmark.lda.model import TopicModel

_TOPIC_TERMS = 300
_TOPIC_LENGTH = 300
"""A topic is read as a book of this many tokens."""
_TOPIC_SUBJECTS = 1000
_HALF_TRUSTED_TOKENS = 5_000


def build_unlabelled(hierarchy: Hierarchy, reader: Reader, tick: Callable[[float], None]) -> BlendScorer:
    vocabulary, analyser = hierarchy.vocabulary, reader.analyser
    general, known, importance = None, Lexicon(()), np.empty(0, np.float32)
    if analyser.language == concepts.LANGUAGE:
        general, known, importance = concepts.read_general(analyser)
    lexicon, own = weigh_subjects(vocabulary, analyser, known)
    importance = np.concatenate([importance, concepts.biword_weights(lexicon)[len(known) :]])
    tick(0.05)
    views = Views(
        Matcher.build(hierarchy, own, importance),
        general,
        general.of_branches(hierarchy, own) if general else None,
    )
    tick(0.1)
    if model := reader.model:
        table = Rows.of(stack(_read_topics(views, lexicon, model), hierarchy.size))
        trust = model.tokens / (model.tokens + _HALF_TRUSTED_TOKENS)
        views = replace(views, topic_branches=table, topic_trust=trust)
    if encoder := reader.encoder:
        vectors = np.empty((hierarchy.size, encoder.size), np.float32)
        for subject in range(hierarchy.size):
            tick(0.1 + 0.9 * subject / hierarchy.size)
            vectors[subject] = encoder.encode_subject(vocabulary, subject)
        views = replace(views, subject_vectors=vectors)
    return BlendScorer(hierarchy, lexicon, views)


def _read_topics(views: Views, lexicon: Lexicon, model: "TopicModel") -> Iterator[tuple[Ints, Floats]]:
    """Each topic's log-odds for its likeliest branches, on a scale where the best has about 1."""
    for topic in range(model.topics):
        places, phi = kernels.greatest(np.ascontiguousarray(model.phi[topic], np.float32), _TOPIC_TERMS)
        numbers = lexicon.table.find(keys_of([model.dictionary.terms[word] for word in places]))
        terms, weights = numbers[numbers >= 0], np.log1p(_TOPIC_LENGTH * phi[numbers >= 0])
        clues = Clues(
            (terms, weights), views.concepts.of_book(terms, weights) if views.concepts else NO_ENTRIES
        )
        subjects, odds = kernels.greatest(views.by_branch(clues), _TOPIC_SUBJECTS + 1)
        floor = odds[-1] if len(odds) > _TOPIC_SUBJECTS else np.float32(0)
        yield subjects, np.asarray((odds - floor) / (WORDS + CONCEPTS), np.float32)
