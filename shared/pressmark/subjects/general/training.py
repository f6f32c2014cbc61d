"""Teaching `general` from its subjects and its shelf.

That takes a while, so the result is kept in a cache.
"""

import hashlib
import json
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse

from pressmark import cache
from pressmark.artefact import Artefact
from pressmark.subjects.arrays.kernels import Floats
from pressmark.subjects.arrays.lexicon import Lexicon
from pressmark.subjects.encoders.memo import VectorMemo
from pressmark.subjects.encoders.texts import subject_vectors
from pressmark.subjects.facets import FACETS
from pressmark.subjects.facets.facet import Facet
from pressmark.subjects.facets.heads import Heads
from pressmark.subjects.general import data
from pressmark.subjects.general.model import General
from pressmark.subjects.linear.features import Collector
from pressmark.subjects.parameters import FITTED, OF_ANSWERS, Parameters
from pressmark.subjects.ranking.joining import Ranker
from pressmark.subjects.reading import Reader
from pressmark.subjects.views import VIEWS
from pressmark.subjects.views.encoder import centred
from pressmark.subjects.views.view import Examples, Sources, Wording
from pressmark.subjects.views.words import rarity
from pressmark.subjects.vocabulary.hierarchy import Hierarchy
from pressmark.subjects.vocabulary.model import Vocabulary
from pressmark.subjects.vocabulary.weighted_terms import weigh_subjects
from pressmark.text.analyser import Analyser
from pressmark.text.keys import keys_of
from pressmark.text.words import SPELT

METHOD = 2
"""Raise it with a change of code that changes what is learnt from the same data and parameters."""
_LEFT_OUT: Any = None
_BOOKISH = (
    "book volume edition series chapter page author reader read new one two three first best great complete "
    "introduction guide general other include use make get take help need way world time year day people work"
)
"""Words that any blurb may hold, whatever labels they also stand in."""


@dataclass(frozen=True)
class Knowledge:
    """`general`, with what the building of other classifiers needs of it."""

    general: General
    importance: Floats
    """How telling each term of its words view is."""
    labels: Floats
    """[concept, dimension]: the vectors of its labels and terms, about their mean."""
    mean_book: Floats


def edition(reader: Reader) -> str:
    """Changes with the data, the parameters, the encoder and the analyser, and with nothing else."""
    inputs = (
        METHOD,
        data.data_checksum(data.SUBJECTS, data.SHELF),
        asdict(reader.parameters),
        reader.encoder and reader.encoder.checksum,
        reader.analyser.language == "en" and reader.analyser.to_json(),
    )
    return hashlib.sha256(json.dumps(inputs, sort_keys=True).encode()).hexdigest()[:16]


def knowledge_for(reader: Reader) -> Knowledge | None:
    """None for another language than English, unless there is an encoder."""
    if reader.analyser.language != "en" and not reader.encoder:
        return None
    unweighted = replace(reader.parameters, **dict.fromkeys((*FITTED, *OF_ANSWERS), _LEFT_OUT))
    key = edition(replace(reader, parameters=unweighted))
    stored = cache.cached("knowledge", key, lambda: _to_artefact(_teach_anew(reader)))
    general, arrays = General.from_artefact(stored.part("general"), reader.parameters), stored.arrays
    return Knowledge(general, arrays["importance"], arrays["labels"], arrays["mean_book"])


def _teach_anew(reader: Reader) -> Knowledge:
    """The shelf's vectors are cached apart, so that a new edition encodes only its new books."""
    if not (encoder := reader.encoder):
        return teach(reader, None)
    memo = VectorMemo(encoder, cache.find("vectors", encoder.checksum))
    knowledge = teach(reader, memo)
    if memo.encoded:
        cache.keep("vectors", encoder.checksum, memo.to_artefact())
    return knowledge


def teach(reader: Reader, memo: VectorMemo | None) -> Knowledge:
    vocabulary, shelf, parameters = data.general_vocabulary(), data.shelf(), reader.parameters
    is_english = reader.analyser.language == "en"
    reader = replace(
        reader, analyser=reader.analyser if is_english else Analyser("en"), model=None, memo=memo
    )
    books = Collector()
    for batch in reader.read(example.book for example in shelf):
        books.add(batch)
    if not is_english:
        books.names.clear()
    vectors = np.concatenate([each.vectors for each in books.inputs])
    cells = [
        (vocabulary.index[name], book) for book, example in enumerate(shelf) for name in example.subjects
    ]
    labels = sparse.csr_array(
        (np.ones(len(cells), np.float32), tuple(zip(*cells, strict=True))), (len(vocabulary), len(shelf))
    )
    hierarchy = Hierarchy(vocabulary)
    sources = Sources(
        hierarchy,
        reader,
        facets={facet.name: _classes(facet, hierarchy) for facet in FACETS},
        wording=_wording(reader) if is_english else None,
        vectors=subject_vectors(memo, vocabulary, most_texts=1) if memo else None,
        mean_book=vectors.mean(axis=0),
        examples=Examples(books, labels),
    )
    views = [view for kind in VIEWS if (view := kind.build(sources))]
    classes = {facet.name: [example.facets[facet.name] for example in shelf] for facet in FACETS}
    heads = Heads.train(
        [example.book for example in shelf], vectors, classes, is_english, parameters.facet_cost
    )
    nothing = np.empty(0, np.float32)
    return Knowledge(
        General(
            Ranker(views, parameters.general_weights, hierarchy.shape),
            heads,
            sources.facets,
            is_english,
            parameters,
        ),
        sources.wording.importance if sources.wording else nothing,
        nothing if sources.vectors is None else centred(sources.vectors, sources.mean_book),
        sources.mean_book,
    )


def wording_for(vocabulary: Vocabulary, reader: Reader, knowledge: Knowledge | None) -> Wording:
    """Another vocabulary's terms. Those that `general` has too keep their importance there."""
    lexicon, weights = weigh_subjects(vocabulary, reader.analyser, reader.parameters)
    importance = _biword_weights(lexicon, reader.parameters)
    if knowledge and (words := knowledge.general.words):
        numbers = words.lexicon.table.find(keys_of(list(lexicon.index)))
        importance[numbers >= 0] = knowledge.importance[numbers[numbers >= 0]]
    return Wording(lexicon, weights, importance)


def _biword_weights(lexicon: Lexicon, parameters: Parameters) -> Floats:
    return np.array([parameters.biword_weight if " " in term else 1 for term in lexicon.index], np.float32)


def _wording(reader: Reader) -> Wording:
    lexicon, weights = weigh_subjects(data.general_vocabulary(), reader.analyser, reader.parameters)
    importance = rarity(weights) * _biword_weights(lexicon, reader.parameters)
    bookish = set(reader.analyser.terms(_BOOKISH.replace(" ", ". "), "label"))
    importance[[term.partition(SPELT)[0] in bookish for term in lexicon.index]] *= (
        reader.parameters.bookish_weight
    )
    return Wording(lexicon, weights, importance)


def _classes(facet: Facet, hierarchy: Hierarchy) -> Floats:
    """[concept, class]. A concept that is not marked has the classes of those below it."""
    marks = facet.marks(hierarchy.vocabulary)
    marked = np.array([[mark == name for name in facet.classes] for mark in marks], np.float32)
    classes = np.where(marked.any(axis=1, keepdims=True), marked, hierarchy.branches @ marked + 1e-3)
    return np.asarray(classes / classes.sum(axis=1, keepdims=True), np.float32)


def _to_artefact(knowledge: Knowledge) -> Artefact:
    arrays = {
        "importance": knowledge.importance,
        "labels": knowledge.labels,
        "mean_book": knowledge.mean_book,
    }
    return Artefact({}, arrays).with_part("general", knowledge.general.to_artefact())
