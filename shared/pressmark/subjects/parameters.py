"""Every number that decides an answer. A classifier stores the set that it was built with.

The defaults, with the meaning of each, are in parameters.toml.
"""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

FILE = Path(__file__).with_suffix(".toml")
FITTED = (
    "general_weights",
    "vocabulary_weights",
    "label_weights",
    "general_confidence",
    "vocabulary_confidence",
)
"""The tables that join and calibrate the views."""
OF_ANSWERS = (
    "second_subject",
    "label_model",
    "least_depth",
    "whole_share",
    "record_doubts",
    "conflicting_chance",
    "plausible_chance",
    "fair_sample",
    "look_alike_margin",
    "likeness",
    "general_code_lead",
    "clear_code_lead",
    "rival_code_share",
    "accept_confidence",
    "least_facet",
    "least_link",
)
"""With `FITTED`, parameters on which nothing depends that `general` learns from its shelf."""

Weights = Mapping[str, float]


@dataclass(frozen=True)
class Parameters:
    field_weights: Weights
    most_terms: int
    fold_in_sweeps: int
    book_topics: int
    book_concepts: int
    title_apart: bool
    encoded_words: Weights
    encoded_passages: int
    label_weight: float
    note_weight: float
    word_of_phrase_weight: float
    spelling_weight: float
    biword_weight: float
    bookish_weight: float
    size_power: float
    half_evidence: float
    little_evidence: float
    usual_evidence: float
    word_evidence: float
    legible_bytes: float
    multilingual_pieces: float
    familiar_tokens: float
    half_trusted_tokens: float
    near_concepts: float
    likeness: Weights
    least_link: float
    least_facet: float
    record_doubts: Weights
    conflicting_chance: float
    plausible_chance: float
    shelf_model: Weights
    label_model: Weights
    facet_cost: float
    many_examples: float
    look_alike_margin: float
    fair_sample: Weights
    settling_books: int
    second_subject: Weights
    rival_share: float
    trade_schemes: Sequence[str]
    class_schemes: Sequence[str]
    least_depth: int
    whole_share: float
    clear_share: float
    leading_share: float
    supported_share: float
    rival_code_share: float
    general_code_lead: float
    clear_code_lead: float
    accept_confidence: float
    general_weights: Weights
    vocabulary_weights: Weights
    label_weights: Weights
    general_confidence: Weights
    vocabulary_confidence: Weights


@cache
def default_parameters() -> Parameters:
    return Parameters(**tomllib.loads(FILE.read_text("utf-8")))
