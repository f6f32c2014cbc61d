"""The training service, put together."""

from pressmark.lda.warm_up import warm_up
from pressmark.runtime.service import Service
from pressmark_training.routes import models, searches, topics
from pressmark_training.tables import resources
from pressmark_training.tasks.searching import SEARCH, TRIAL
from pressmark_training.tasks.training import TRAINING, UPDATE

service = Service(
    resources,
    "The training service learns topic models from corpora, and shows their topics.",
    blueprints=[models.blueprint, topics.blueprint, searches.blueprint],
    jobs=[TRAINING, UPDATE, SEARCH, TRIAL],
    prepare_worker=lambda: warm_up(training=True),
)
