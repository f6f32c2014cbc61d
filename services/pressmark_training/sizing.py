"""Refusing a training that cannot fit in memory, from what is known of a corpus before it is read."""

from collections.abc import Mapping
from typing import Any

from pressmark.errors import InputError
from pressmark.lda.machine import usable_memory
from pressmark.lda.settings import default_topics, estimate_memory

_CHARACTERS_PER_TOKEN = {True: 7, False: 10}
"""With biwords and without. Stop words and rare terms make no token, so real corpora have somewhat more."""
_TOKENS_PER_TERM = 20


def refuse_if_too_large(corpus: Mapping[str, Any], asked: Mapping[str, Any]) -> None:
    analysis = asked["analysis"]
    tokens = corpus["characters"] // _CHARACTERS_PER_TOKEN[analysis["biwords"]]
    terms = min(
        analysis["max_terms"], tokens // (2 if analysis.get("min_documents") == 1 else _TOKENS_PER_TERM)
    )
    topics = asked.get("topics") or default_topics(corpus["documents"], tokens)
    needed = estimate_memory(corpus["documents"], tokens, terms, topics, asked.get("estimate", "mean"))
    if needed > usable_memory():
        raise InputError(
            f"Training {topics:,} topics on this corpus needs about {needed / 1e9:.1f} GB of memory, "
            f"and there are {usable_memory() / 1e9:.1f} GB. Ask for fewer topics or a lower max_terms.",
            field="topics",
        )
