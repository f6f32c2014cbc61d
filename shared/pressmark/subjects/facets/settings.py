"""The numbers that decide a book's qualifiers, interest age and keywords."""

from collections.abc import Mapping
from dataclasses import dataclass, field

_FIELD_WEIGHTS = {
    "title": 2.5,
    "subtitle": 2.5,
    "keywords": 1.5,
    "series": 0.8,
    "description": 1.0,
    "toc": 0.5,
    "text": 0.15,
}


@dataclass(frozen=True)
class DetailSettings:
    """A classifier's artefact stores these. The least weights were chosen on 300 model-labelled books.

    A mention of a place or a period has a weight, which is 1 for a plain name in the description.
    """

    field_weights: Mapping[str, float] = field(default_factory=_FIELD_WEIGHTS.copy)
    """What a mention weighs in each field. Running text names many places in passing."""
    adjective_weight: float = 0.6
    """A factor for "Italian", against "Italy"."""
    setting_weight: float = 1.4
    """A factor for a mention that follows a word such as "in"."""
    opening_weight: float = 1.3
    """A factor for a mention in the opening of the description, which usually says what the book is."""
    opening_characters: int = 250
    late_weight: float = 0.7
    """A factor for a mention far into a long description, which has room for examples and asides."""
    late_characters: int = 600
    year_weight: float = 0.4
    """A factor for a single year, against a decade, a century or an era."""
    recent_year: int = 1990
    recent_weight: float = 0.4
    """A further factor for dates from `recent_year` on, which mostly tell when a book was written."""
    least_weight: float = 1.25
    """The summed weight from which a book is about a place or a period."""
    least_expected_weight: float = 0.95
    """The same where the main subject usually has one, as history and travel do."""
    least_demanded_weight: float = 0.75
    """The same where Thema demands one for the main subject."""
    least_unexpected_weight: float = 2.4
    """The same where it rarely has one, as mathematics and self-help."""
    rival_share: float = 0.75
    """A further place or period needs this share of the first one's weight, and `least_further_weight`."""
    least_further_weight: float = 1.5
    narrowing_share: float = 0.6
    """A part, such as a state or a decade, is named if it has this share of all parts' weight."""
    part_share: float = 0.5
    """A part must also weigh this share of the whole's own mentions."""
    most_qualifiers: int = 3
    """Of one kind. More countries than this, of one region, give the region."""
    half_confidence_weight: float = 0.5
    """A qualifier's confidence is weight / (weight + this). It ranks qualifiers, and is not calibrated."""
    read_tokens: int = 20_000
    """Of a longer book only the start is searched."""
    stated_age_confidence: float = 0.9
    """For ages or grades that the text states."""
    hinted_age_confidence: float = 0.7
    """For a format that the text names, such as "board book", or the age of its hero."""
    most_keywords: int = 20
    most_keyword_bytes: int = 250
    """For all keywords together, without spaces and separators, as Amazon counts. BISG allows 500 in all."""
    most_listed_names: int = 3
    """Of people, events and things that the description of a work of non-fiction lists."""
    keyword_support_share: float = 0.03
    """A term becomes a keyword if it does this share of what the strongest does for the main subject."""
    keyword_candidates: int = 20
    """How many terms, and how many pairs of words, are considered."""
    keyword_subject_share: float = 0.3
    """The share of the book from which a subject lends its label."""
