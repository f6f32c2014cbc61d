"""/v1/reports/{job}: reading a survey."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from flask import Response
from numpy.typing import NDArray

from pressmark.errors import InputError
from pressmark.keywords.accepting import subject_number
from pressmark.runtime.http.blueprint import Blueprint, quick_json
from pressmark.runtime.http.reports import finished
from pressmark.runtime.http.schemas import page_of_all
from pressmark.runtime.jobs.store import Job
from pressmark.subjects.answers.options import Options
from pressmark.subjects.classifier import Classifier
from pressmark.subjects.reports.profiles import compare_profiles, describe, profile
from pressmark_classification.schemas import surveys as schemas
from pressmark_classification.store import surveys
from pressmark_classification.store.classifiers import loaded
from pressmark_classification.tables import resources
from pressmark_classification.tasks.reporting import origin
from pressmark_classification.tasks.surveys import SURVEY

blueprint = Blueprint(
    "surveys",
    __name__,
    url_prefix="/v1/reports/<job>",
    description="What a collection is about, and how well the vocabulary fits it.",
)


@blueprint.get("/coverage")
@blueprint.response(200, schemas.CoverageSchema)
def get_coverage(job: str) -> Response:
    """Get a survey's coverage, both ways"""
    return quick_json(finished(resources, job, SURVEY.name).result)


@blueprint.get("/profile")
@blueprint.arguments(schemas.ProfileFilterSchema, location="query")
@blueprint.response(200, schemas.ProfileSchema)
def get_profile(query: dict[str, Any], job: str) -> Response:
    """Get a survey's subject profile, at one depth or at all"""
    found, classifier, kept = _survey(job)
    shown = _narrowed(classifier, profile(classifier, kept.survey, depth=query.get("depth")), query)
    for subject in shown["subjects"]:
        subject["coverage"] = kept.subject_coverage[classifier.vocabulary.index[subject["id"]]]
    return quick_json({**origin(found.params), **shown})


@blueprint.get("/profile-comparison")
@blueprint.arguments(schemas.ProfileComparisonFilterSchema, location="query")
@blueprint.response(200, schemas.ProfileComparisonSchema)
def get_profile_comparison(query: dict[str, Any], job: str) -> Response:
    """Set two surveys' profiles side by side"""
    found, classifier, kept = _survey(job)
    other = finished(resources, query["other"], SURVEY.name)
    if other.params["target"] != found.params["target"]:
        raise InputError(
            f"One survey is by {found.params['target']} and the other by {other.params['target']}. "
            "Survey both collections with the same version.",
            field="other",
        )
    both = compare_profiles(classifier, kept.survey, surveys.read(other).survey, depth=query.get("depth"))
    named = {"job": other.id, "corpus": other.result["corpus"], "revision": other.result["revision"]}
    return quick_json({**origin(found.params), "other": named, **_narrowed(classifier, both, query)})


@blueprint.get("/subjects")
@blueprint.arguments(schemas.CoveredSubjectFilterSchema, location="query")
@blueprint.response(200, schemas.CoveredSubjectListSchema)
def list_subjects(query: dict[str, Any], job: str) -> Response:
    """List each subject's coverage by a survey's books"""
    found, classifier, kept = _survey(job)
    vocabulary, touching = classifier.vocabulary, kept.survey.touching_books
    wanted = touching + kept.subject_labelled == 0 if query["untouched"] else np.ones(len(touching), bool)
    if "depth" in query:
        classifier.check(Options(depth=query["depth"]))
        wanted &= np.array(classifier.vocabulary.depths) == query["depth"]
    if (branch := _branch(classifier, query, "within")) is not None:
        wanted &= branch

    def labels(subject: int) -> list[str]:
        return [vocabulary.subjects[each].label for each in vocabulary.path(subject)]

    def show(subject: int) -> dict[str, Any]:
        return {
            **describe(classifier, subject),
            "path_labels": labels(subject),
            "coverage": kept.subject_coverage[subject],
            "tokens": kept.subject_tokens[subject],
            "books": touching[subject],
            "labelled_books": kept.subject_labelled[subject],
        }

    subjects = np.flatnonzero(wanted).tolist()
    if text := query.get("q", "").strip().casefold():
        names = {each: "\n".join([vocabulary.subjects[each].id, *labels(each)]) for each in subjects}
        subjects = [each for each in subjects if text in names[each].casefold()]
    if query["order"] == "coverage":
        subjects.sort(key=lambda each: -kept.subject_coverage[each])
    return quick_json({**origin(found.params), "total": len(subjects), **page_of_all(subjects, query, show)})


@blueprint.get("/books")
@blueprint.arguments(schemas.SurveyedBookFilterSchema, location="query")
@blueprint.response(200, schemas.SurveyedBookListSchema)
def list_books(query: dict[str, Any], job: str) -> Response:
    """List a survey's books, or those under a subject"""
    found, classifier, kept = _survey(job)
    branch = _branch(classifier, query, "subject")
    if branch is not None and not query["below"]:
        branch = np.arange(len(branch)) == classifier.vocabulary.index[query["subject"]]
    rows = kept.rows(branch, query["order"])
    listed = page_of_all(kept.starts[rows].tolist(), query)
    books = surveys.books(found, listed["items"])
    return quick_json({**origin(found.params), "total": len(rows), **listed, "items": books})


def _survey(job: str) -> tuple[Job, Classifier, surveys.Kept]:
    found = finished(resources, job, SURVEY.name)
    return found, loaded.get(found.params["target"])[1], surveys.read(found)


def _branch(classifier: Classifier, query: Mapping[str, Any], field: str) -> NDArray[np.bool_] | None:
    if field not in query:
        return None
    return classifier.hierarchy.below([subject_number(classifier.vocabulary, query[field], field)])


def _narrowed(classifier: Classifier, whole: Mapping[str, Any], query: Mapping[str, Any]) -> dict[str, Any]:
    subjects = whole["subjects"]
    if (branch := _branch(classifier, query, "within")) is not None:
        subjects = [each for each in subjects if branch[classifier.vocabulary.index[each["id"]]]]
    return {**whole, "total": len(subjects), "subjects": subjects[: query["limit"]]}
