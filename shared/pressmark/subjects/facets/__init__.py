"""What sorts books across their subjects. To add a facet, write its file and name it here."""

from pressmark.subjects.facets.audience import AUDIENCE
from pressmark.subjects.facets.form import FORM

FACETS = (FORM, AUDIENCE)
