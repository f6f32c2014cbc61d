"""Brings a classifier of releases 0.1 and 0.2 to today's fields, as it is loaded. Its file stays as it is.

It keeps its tables and learnt weights, and the constants of those releases become its parameters.
"""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

import numpy as np

from pressmark.artefact import Artefact
from pressmark.subjects.arrays.lexicon import Lexicon
from pressmark.subjects.encoders.encoder import Card, checksum_of
from pressmark.subjects.facets import FACETS
from pressmark.subjects.vocabulary.model import Vocabulary

_PARAMETERS: dict[str, Any] = {
    "field_weights": {
        "title": 4, "subtitle": 2.5, "series": 1.5, "keywords": 2.5, "toc": 1, "description": 0.5, "text": 1,
    },
    "most_terms": 4000, "fold_in_sweeps": 25, "book_topics": 8, "book_concepts": 32, "title_apart": True,
    "half_evidence": 0.5, "little_evidence": 1.8, "usual_evidence": 15.0, "familiar_tokens": 0.4,
    "near_concepts": 0.4, "least_facet": 0.0, "many_examples": 10.0,
    "label_model": {"concepts": 0.4, "topics": 0.35, "encoder": 1.2, "power": 1.0}, "shelf_model": {},
    "second_subject": {
        "ranked": 0, "general": 2.0, "entries": 0, "terms": 3, "faint": 0.35, "plain": 0.55, "most": 0.42,
    },
    "trade_schemes": [], "class_schemes": [], "least_depth": 0, "whole_share": 0.0,
    "rival_share": 0.25, "clear_share": 0.75, "leading_share": 0.4, "supported_share": 0.35,
    "general_weights": {"size": 1.0, "any words": 6.0, "form": 1.0, "audience": 1.0, "record": 1.0},
    # Without topics, the words and the concepts counted 35% more.
    "vocabulary_weights": {
        "size": 1.0, "form": 1.0, "audience": 1.0, "record": 1.0, "topics": 6.0, "encoder": 9.0,
        "words": 3.0, "words, no topics": 1.05, "words, no concepts": 5.5,
        "words, no concepts, no topics": 1.925,
        "concepts": 5.5, "concepts, no topics": 1.925,
    },
    "vocabulary_confidence": {"constant": 0.15, "share": 0.52, "evidence": 0.3, "record": 0.5},
    "general_confidence": {},
    # Those releases had none of these, or needed them only to build.
    "word_evidence": 0.2, "legible_bytes": 3.6, "conflicting_chance": 0.002, "general_code_lead": 20.0,
    "record_doubts": {"form": 1e-6, "audience": 1e-6, "age_range": 1e-6, "inferred": 1e-6},
    "clear_code_lead": 1.3, "rival_code_share": 0.1, "accept_confidence": 0.84, "look_alike_margin": 0.0,
    "encoded_passages": 0, "label_weight": 1.5, "note_weight": 0.25, "word_of_phrase_weight": 0.35,
    "spelling_weight": 0.5, "biword_weight": 0.85, "bookish_weight": 0.3, "size_power": 0.75,
    "encoded_words": {}, "half_trusted_tokens": 5000.0, "facet_cost": 0.0, "settling_books": 10,
    "multilingual_pieces": 0.7, "plausible_chance": 0.2,
    "least_link": 0.0, "likeness": {}, "fair_sample": {}, "label_weights": {},
}  # fmt: skip
_STORY_CUES = {
    10.1: "he she him her his himself herself he's she's he'll she'll",
    8.6: """he's she's he'll she'll they're they'll can't doesn't isn't won't couldn't when until suddenly
        soon meets finds discovers decides arrives knows wants realises realizes must someone something nobody
        nothing novel tale adventure adventures mysterious strange secret villain hero heroine mum mom dad""",
    -14.1: """guide handbook textbook chapter chapters edition provides presents covers includes including
        examines explains offers practical research analysis study studies theory methods techniques students
        information advice history biography memoir autobiography account career interviews essays poems
        recipes photographs tips such these its your""",
    -7.5: "was were became born died wrote",
}
_YOUNG_CUES = {
    20.9: """! children children's kids youngsters toddlers preschoolers ages olds mum mom dad mummy mommy
        daddy grandma granny grandpa grandad classmates homework pupils fun silly naughty scary bully
        friends""",
    -8.9: """husband wife marriage married divorce lover affair sex sexual erotic career novel thriller woman
        women man men parents parenting research analysis theory policy political professionals""",
}
"""Those releases judged form and audience by counting such words.

These weights come closest to their rule.
"""
_BOUNDS = {"form": (3.8, 2.0), "audience": (2.8, 2.55)}
"""The log-odds that the cues could give the branches of fiction or of young readers, and take from them."""
_CLASSES = {"form": ((0,), (1,)), "audience": ((0, 1), (2,))}
"""The classes of each facet that the cues spoke for, and against."""


def from_version_1(old: Artefact) -> tuple[Artefact, Callable[[str], Artefact]]:
    """The classifier, and a reader of the encoder that was stored inside it."""
    method, scorer, encoder = old.meta["method"], old.part("scorer"), Artefact({})
    if "encoder" in old.meta:
        encoder = Artefact(asdict(Card(old.meta["encoder"]["name"])), old.part("encoder").arrays)
    meta = {
        "version": 2,
        "parameters": _PARAMETERS if method == "blend" else {**_PARAMETERS, "fold_in_sweeps": 0},
        "encoder": checksum_of(encoder) if encoder.arrays else None,
        "scheme": None,
        "label_scheme": None,
        **{name: old.meta[name] for name in ("method", "vocabulary", "analyser")},
    }
    parts = {name: old.part(name) for name in ("seen", "known", "model") if name in old.meta}
    parts["scorer"] = (
        _blend(scorer, Vocabulary.from_json(old.meta["vocabulary"])) if method == "blend" else scorer
    )
    return Artefact(meta).with_parts(parts), lambda _: encoder


def _blend(old: Artefact, vocabulary: Vocabulary) -> Artefact:
    views, lexicon = old.part("views"), old.part("lexicon")
    marks = {facet.name: facet.admitted(facet.marks(vocabulary)) for facet in FACETS}
    parts = _shared_views(views.part("matcher"), lexicon, marks)
    if views.meta["topic_branches"]:
        parts["topics"] = Artefact({"trust": views.meta["topic_trust"]}).with_part(
            "branches", views.part("topic_branches")
        )
    if (vectors := views.arrays.get("subject_vectors")) is not None:
        parts["encoder"] = Artefact(
            {}, {"subjects": vectors.T, "mean_book": np.zeros(vectors.shape[1], np.float32)}
        )
    general = None
    if views.meta["concepts"]:
        general = _general(views.part("concepts"), lexicon)
        parts["concepts"] = views.part("concept_branches")
    supervised = _supervised(old.part("learnt"), lexicon) if old.meta["learnt"] else None
    return Artefact({"by_codes": False}).with_parts(
        {"general": general, "views": Artefact({}).with_parts(parts), "supervised": supervised}
    )


def _shared_views(matcher: Artefact, lexicon: Artefact, admitted: dict[str, Any]) -> dict[str, Artefact]:
    """The views that both the vocabulary and `general` had."""
    words = Artefact({}, {"term_weights": matcher.arrays["term_weights"]})
    cued = {}
    for facet, is_cued in zip(FACETS, matcher.arrays["kinds"], strict=False):
        classes = cued[facet.name] = np.zeros((len(facet.classes), len(is_cued)), np.float32)
        spoken_for, against = _CLASSES[facet.name]
        classes[list(spoken_for)] = np.where(is_cued, 1, np.exp(-_BOUNDS[facet.name][0]))
        classes[list(against)] = np.where(is_cued, np.exp(-_BOUNDS[facet.name][1]), 1)
        classes /= classes[spoken_for[0]] + classes[against[0]]  # a text without cues favours neither
    return {
        "prior": Artefact({}, {"size": matcher.arrays["log_prior"]}),
        "words": words.with_parts({"lexicon": lexicon, "branches": matcher.part("branches")}),
        "facets": Artefact({}, cued),
        "record": Artefact(
            {}, {name: np.ascontiguousarray(_chances(each).T) for name, each in admitted.items()}
        ),
    }


def _general(old: Artefact, lexicon: Artefact) -> Artefact:
    matcher = old.part("matcher")
    form, audience = FACETS[:2]
    is_young = matcher.arrays["kinds"][1][:, None] > 0
    admitted = {
        "form": np.outer(old.arrays["fiction"], np.equal(form.classes, "fiction"))
        + np.outer(old.arrays["non_fiction"], np.equal(form.classes, "non-fiction")),
        "audience": is_young != np.equal(audience.classes, "adult"),
    }
    parts = {
        "shape": matcher.part("shape"),
        "views": Artefact({}).with_parts(_shared_views(matcher, lexicon, admitted)),
        "heads": _heads(),
        "classes": Artefact({}, {name: _chances(each) for name, each in admitted.items()}),
    }
    return Artefact({"english": True}).with_parts(parts)


def _heads() -> Artefact:
    """The lists of cue words, as the weights of the first class of each facet against one other."""
    form, audience = FACETS[:2]
    words = sorted(
        {word for cues in (_STORY_CUES, _YOUNG_CUES) for each in cues.values() for word in each.split()}
    )
    weights = np.zeros((len(words), len(form.classes) + len(audience.classes)), np.float32)
    bias = np.full(weights.shape[1], -60, np.float32)
    for first, name, cues in ((0, "form", _STORY_CUES), (len(form.classes), "audience", _YOUNG_CUES)):
        bias[[first, first + _CLASSES[name][1][0]]] = 0
        for weight, listed in cues.items():
            weights[[words.index(word) for word in listed.split()], first] += weight
    arrays = {"style_weights": weights, "vector_weights": weights[:0], "bias": bias}
    return Artefact({}, arrays).with_part("features", Lexicon(words).to_artefact())


def _supervised(old: Artefact, lexicon: Artefact) -> Artefact:
    margins, mix = old.part("margins"), old.arrays["mix"].tolist()
    mix[4] = -mix[4]  # it weighed the logarithm of novelty, and not of the examples
    meta = {
        "weights": dict(zip(("margin", "share if few", "share if new", "new", "examples"), mix, strict=True)),
        "confidence": dict(
            zip(
                ("constant", "share", "behind", "margin", "evidence"),
                old.arrays["calibration"].tolist(),
                strict=True,
            )
        ),
    }
    arrays = {
        "groups": old.arrays["groups"],
        "novelty": margins.arrays["novelty"],
        "shortfall": np.zeros_like(margins.arrays["novelty"]),
        "settled": old.arrays["settled"],
    }
    model = Artefact({}, {"vector_weights": margins.arrays["vectors"].T}).with_parts(
        {"features": old.part("features").with_part("lexicon", lexicon), "weights": margins.part("weights")}
    )
    return Artefact(meta, arrays).with_part("model", model)


def _chances(admitted: Any) -> Any:
    return np.asarray(admitted / admitted.sum(axis=1, keepdims=True), np.float32)
