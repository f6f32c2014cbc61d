"""Handing back the user's own ONIX or MARC file, with subjects added and nothing else changed."""

from pressmark.formats.enrich.enriching import enrich, enriched_type
from pressmark.formats.enrich.headings import FACETS, Enrichment, Heading, Scheme
from pressmark.formats.enrich.report import Report

__all__ = ["FACETS", "Enrichment", "Heading", "Report", "Scheme", "enrich", "enriched_type"]
