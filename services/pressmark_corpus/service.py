"""The corpus service, put together."""

from pressmark.runtime.service import Service
from pressmark_corpus.routes import corpora, vocabularies
from pressmark_corpus.store.vocabularies import publish_general
from pressmark_corpus.tables import resources
from pressmark_corpus.tasks.imports import IMPORT
from pressmark_corpus.tasks.upkeep import UPKEEP
from pressmark_corpus.tasks.vocabularies import CROSSWALK, VOCABULARY

service = Service(
    resources,
    "The corpus service registers the inputs: corpora, their documents, and vocabularies.",
    blueprints=[corpora.blueprint, vocabularies.blueprint],
    jobs=[IMPORT, VOCABULARY, CROSSWALK],
    chores=[UPKEEP],
    prepare_server=publish_general,
)
