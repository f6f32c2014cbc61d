"""The embedding service, put together."""

from functools import partial

from pressmark.lda.warm_up import warm_up
from pressmark.runtime.service import Service
from pressmark_embedding import routes, tasks
from pressmark_embedding.tables import resources

service = Service(
    resources,
    "The embedding service places new books among a model's topics.",
    blueprints=[routes.blueprint],
    jobs=[tasks.BULK, tasks.BULK_CHUNK],
    answers_from_memory=True,
    prepare_server=partial(warm_up, training=False),
    prepare_worker=partial(warm_up, training=False),
)
