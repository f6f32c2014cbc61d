"""The classification service, put together."""

from pressmark.lda.warm_up import warm_up
from pressmark.runtime.service import Service
from pressmark_classification.llm.following import REREADING
from pressmark_classification.metrics import gauges
from pressmark_classification.routes import (
    annif,
    audits,
    claims,
    classifiers,
    classify,
    exploring,
    files,
    reports,
    results,
    subscriptions,
    surveys,
    verdicts,
    webhooks,
)
from pressmark_classification.schemas.subscriptions import ResultChangedSchema
from pressmark_classification.store.classifiers import publish_general, warm_general
from pressmark_classification.tables import resources
from pressmark_classification.tasks.arrivals import ARRIVALS, CLEARING
from pressmark_classification.tasks.audits import AUDIT, AUDIT_CHUNK, AUDIT_LLM
from pressmark_classification.tasks.backlist import RECLASSIFICATION
from pressmark_classification.tasks.building import BUILDING, SUPPLYING
from pressmark_classification.tasks.bulk import BULK, BULK_CHUNK, BULK_LLM
from pressmark_classification.tasks.enrichments import ENRICHMENT
from pressmark_classification.tasks.evaluations import COMPARISON, EVALUATION, EVALUATION_LLM
from pressmark_classification.tasks.exports import EXPORT
from pressmark_classification.tasks.findings import AUDIT_CORRECTION, AUDIT_REVIEW
from pressmark_classification.tasks.surveys import SURVEY, SURVEY_CHUNK
from pressmark_classification.tasks.verdicts import VERDICT_EXPORT, VERDICT_IMPORT
from pressmark_classification.tasks.webhooks import WEBHOOKS


def _load_general() -> None:
    publish_general()
    warm_general()


service = Service(
    resources,
    "The classification service builds classifiers, and tells what books are about.",
    blueprints=[
        classifiers.blueprint,
        classify.blueprint,
        files.blueprint,
        exploring.blueprint,
        reports.blueprint,
        audits.blueprint,
        surveys.blueprint,
        subscriptions.blueprint,
        results.blueprint,
        verdicts.blueprint,
        claims.blueprint,
        webhooks.blueprint,
        annif.blueprint,
    ],
    chores=[ARRIVALS, WEBHOOKS, CLEARING, SUPPLYING, REREADING],
    jobs=[
        BUILDING,
        BULK,
        BULK_CHUNK,
        BULK_LLM,
        RECLASSIFICATION,
        EXPORT,
        VERDICT_EXPORT,
        VERDICT_IMPORT,
        SURVEY,
        SURVEY_CHUNK,
        EVALUATION,
        EVALUATION_LLM,
        COMPARISON,
        ENRICHMENT,
        AUDIT,
        AUDIT_CHUNK,
        AUDIT_LLM,
        AUDIT_REVIEW,
        AUDIT_CORRECTION,
    ],
    webhooks={"result.changed": ResultChangedSchema},
    gauges=gauges,
    answers_from_memory=True,
    prepare_server=lambda: warm_up(training=False),
    load_built_ins=_load_general,
    prepare_worker=lambda: warm_up(training=False),
)
