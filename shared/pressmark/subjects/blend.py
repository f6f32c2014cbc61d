"""Pressmark's own method."""

from pressmark.subjects.paper import TermsScorer

BlendScorer = TermsScorer
