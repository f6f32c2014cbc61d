"""Subject vocabularies in and out, in the forms in which their makers publish them."""

from pressmark.formats.vocabularies.crosswalks import apply_crosswalk
from pressmark.formats.vocabularies.csv_form import write_csv
from pressmark.formats.vocabularies.reading import read_vocabulary
from pressmark.formats.vocabularies.skos_writing import write_skos

__all__ = ["apply_crosswalk", "read_vocabulary", "write_csv", "write_skos"]
