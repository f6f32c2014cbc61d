"""The corpus service, put together."""

from pressmark.runtime.service import Service
from pressmark_corpus.routes import corpora, keywords, vocabularies
from pressmark_corpus.store.index import load_kernels
from pressmark_corpus.store.vocabularies import publish_general
from pressmark_corpus.tables import resources
from pressmark_corpus.tasks.accepting import ACCEPTANCE
from pressmark_corpus.tasks.exports import EXPORT
from pressmark_corpus.tasks.imports import IMPORT
from pressmark_corpus.tasks.keywords import COUNTING, KEYWORD_SEARCH
from pressmark_corpus.tasks.upkeep import UPKEEP
from pressmark_corpus.tasks.vocabularies import CROSSWALK, VOCABULARY

service = Service(
    resources,
    "The corpus service registers the inputs: corpora, their documents, and vocabularies.",
    blueprints=[corpora.blueprint, keywords.blueprint, vocabularies.blueprint],
    jobs=[IMPORT, EXPORT, KEYWORD_SEARCH, VOCABULARY, CROSSWALK, ACCEPTANCE],
    chores=[UPKEEP, COUNTING],
    # A search indexes the newest books itself. A worker loads the kernels only if it comes to need them.
    prepare_server=load_kernels,
    load_built_ins=publish_general,
)
