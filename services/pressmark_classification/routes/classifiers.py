"""/v1/classifiers: building them."""

from typing import Any

from pressmark.runtime import peers
from pressmark.runtime.http.blueprint import Blueprint
from pressmark.runtime.http.schemas import JobSchema
from pressmark.runtime.http.submitting import Accepted, submit
from pressmark.runtime.http.version_routes import add_version_routes
from pressmark.runtime.jobs.snapshots import filled_corpus
from pressmark.text.analyser import Analyser
from pressmark_classification.schemas.classifiers import ClassifierSchema, NewClassifierSchema
from pressmark_classification.store.classifiers import versions
from pressmark_classification.tables import resources
from pressmark_classification.tasks.building import BUILDING

blueprint = Blueprint(
    "classifiers", __name__, url_prefix="/v1/classifiers", description="A vocabulary, ready to assign."
)


@blueprint.post("")
@blueprint.arguments(NewClassifierSchema, example={"id": "house", "vocabulary": "house", "model": "topics"})
@blueprint.response(202, JobSchema)
def build_classifier(body: dict[str, Any]) -> Accepted:
    """Build a classifier

    A vocabulary is enough. A model and labels each make it more accurate. It copies what it
    needs, so its inputs can change or go afterwards.
    """
    name = body.pop("id")
    body |= {"promote": body.get("promote", True), "must_promote": body.get("promote", False)}
    if "language" in body:
        body["language"] = Analyser(body["language"]).language
    holds = []
    for field, collection in (("vocabulary", "vocabularies"), ("model", "models")):
        if field in body:
            body[field] = peers.get(collection, body[field], field=field)["reference"]
            holds.append(f"{collection}/{body[field]}")
    if "labels" in body:
        corpus = filled_corpus(body["labels"]["corpus"], "labels.corpus")
        body.setdefault("language", corpus["language"])
        holds.append(f"corpora/{corpus['id']}")
    return submit(resources, BUILDING, body, holds=holds, builds=(versions, name))


add_version_routes(blueprint, versions, ClassifierSchema, seen_with="classify")
