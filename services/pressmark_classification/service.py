"""The classification service, put together."""

from pressmark.lda.warm_up import warm_up
from pressmark.runtime.service import Service
from pressmark_classification.routes import classifiers, classify
from pressmark_classification.store.classifiers import publish_general, warm_general
from pressmark_classification.tables import resources
from pressmark_classification.tasks.building import BUILDING
from pressmark_classification.tasks.bulk import BULK, BULK_CHUNK


def _prepare_server() -> None:
    warm_up(training=False)
    publish_general()
    warm_general()


service = Service(
    resources,
    "The classification service builds classifiers, and tells what books are about.",
    blueprints=[classifiers.blueprint, classify.blueprint],
    jobs=[BUILDING, BULK, BULK_CHUNK],
    prepare_server=_prepare_server,
    prepare_worker=lambda: warm_up(training=False),
)
