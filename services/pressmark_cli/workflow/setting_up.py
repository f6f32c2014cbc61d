"""From a catalogue and a vocabulary to a classifier. A step whose inputs are the same is not redone."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from pressmark.client import Client, Job, JobError
from pressmark.client.shapes import Collection, Json
from pressmark.document import Document
from pressmark.errors import InputError
from pressmark.formats.books.schemes import ONIX_SCHEMES, scheme_key
from pressmark.formats.vocabularies import read_vocabulary, write_csv
from pressmark.lda.settings import default_topics
from pressmark.subjects.vocabulary.labels import LabelReader
from pressmark.subjects.vocabulary.model import Vocabulary
from pressmark_cli.terminal.progress import bar, finished, uploaded
from pressmark_cli.terminal.text import counted, note
from pressmark_cli.workflow import steps

MIN_BOOKS_FOR_TOPICS = 50
_BUILDING = ("vocabulary", "training", "update", "classifier")
_AMENDING = ("crosswalk", "vocabulary-terms")
_PUBLISHED_SCHEMES = frozenset(ONIX_SCHEMES.values())


@dataclass(frozen=True)
class Plan:
    name: str
    catalogue: Path
    vocabulary: Path
    language: str | None
    scheme: str | None
    labels: str | None
    no_labels: bool
    topics: int | None
    retrain: bool
    replace: bool
    promote: bool
    encoder: str | None
    columns: Mapping[str, str]


def set_up(client: Client, plan: Plan) -> Iterator[tuple[str, Json | None]]:
    """Gives each step's name and result as it ends."""
    # Read here first, so that a vocabulary that cannot be used leaves nothing behind.
    try:
        vocabulary, _ = read_vocabulary(plan.vocabulary, language=plan.language, scheme=plan.scheme)
    except InputError as error:
        raise InputError(f"The vocabulary {plan.vocabulary.name} cannot be used. {error}") from None
    _await_earlier_run(client, plan.name)
    is_new = client.find("corpora", plan.name) is None
    steps.ensure_corpus(client, plan.name, vocabulary.language if is_new else plan.language)
    importing = steps.start_import(
        client, plan.name, plan.catalogue, columns=plan.columns, replace=plan.replace
    )
    yield "import", finished(importing, "Importing")

    corpus = client.get("corpora", plan.name)
    stored = _vocabulary(client, plan, vocabulary)
    yield "vocabulary", stored
    scheme = None if plan.no_labels else plan.labels or _label_scheme(client, plan, vocabulary, corpus)
    model = _model(client, plan, corpus)
    yield "model", model
    yield "classifier", _classifier(client, plan, corpus, stored, model, scheme)


def _await_earlier_run(client: Client, name: str) -> None:
    """Waits for the jobs that an interrupted run left behind, since their results may serve this one."""
    for job in [*client.jobs(status="queued"), *client.jobs(status="running")]:
        if job.json["kind"] in _BUILDING and _target(job).partition("@")[0] == name:
            try:
                finished(job, f"Waiting for {_target(job)}")
            except JobError as error:
                note(str(error))


def _built(client: Client, collection: Collection, job: Job, title: str) -> Json:
    """The new version, with its job's result. One that the suite did not promote stops the set-up."""
    result = finished(job, title)
    built = {**client.get(collection, result["reference"]), **result, "reused": False}
    if not built["current"]:
        warnings = "".join(f" {each}" for each in built.get("warnings", [])[:1])
        raise InputError(f"{built['reference']} was not made current.{warnings} --promote uses it anyway.")
    return built


def _target(job: Job) -> str:
    return job.json.get("target") or ""


def _vocabulary(client: Client, plan: Plan, wanted: Vocabulary) -> Json:
    """Uploads the file unless it is unchanged, so that added crosswalks and terms are not undone."""
    if current := client.find("vocabularies", plan.name):
        amended = {_target(job) for kind in _AMENDING for job in client.jobs(kind=kind)}
        from_files = [
            each
            for each in client.versions("vocabularies", plan.name)
            if each["version"] <= current["version"] and each["reference"] not in amended
        ]
        if _is_same(client, max(from_files, key=lambda each: each["version"], default=current), wanted):
            return {**current, "reused": True}
        if current["reference"] in amended:
            note(f"The file has changed. The new version lacks what was added in {current['reference']}.")
    job = uploaded(
        plan.vocabulary,
        lambda sent: client.upload_vocabulary(
            plan.name,
            plan.vocabulary,
            on_progress=sent,
            language=plan.language,
            scheme=plan.scheme,
            promote=plan.promote or None,
        ),
    )
    return _built(client, "vocabularies", job, "Reading the vocabulary")


def _is_same(client: Client, version: Json, wanted: Vocabulary) -> bool:
    if any(version[name] != getattr(wanted, name) for name in ("language", "scheme", "scheme_version")):
        return False
    with TemporaryDirectory(prefix="pressmark-") as folder:
        ours, theirs = Path(folder, "ours"), Path(folder, "theirs")
        write_csv(wanted, ours)
        client.download_vocabulary(version["reference"], theirs)
        return ours.read_bytes() == theirs.read_bytes()


def _label_scheme(client: Client, plan: Plan, vocabulary: Vocabulary, corpus: Json) -> str | None:
    """The key in the books' `subjects` whose labels belong to this vocabulary.

    Published schemes share spellings, as BIC and Thema do, so one counts only if the vocabulary has its name.
    """
    reader = cache(lambda scheme: LabelReader(vocabulary, scheme))
    labelled: Counter[str] = Counter()
    with bar("Looking for labels") as show:
        for number, book in enumerate(client.documents(plan.name)):
            show(number, corpus["documents"], "")
            for scheme, labels in book.get("subjects", {}).items():
                labelled[scheme] += bool(labels)
                reader(scheme).read(Document(subjects={scheme: tuple(labels)}))
    names = {
        scheme_key(each)
        for each in ([vocabulary.scheme] if vocabulary.scheme else [plan.name, plan.vocabulary.stem])
    }
    usable = sorted(
        (each for each in labelled if reader(each).used_books), key=lambda each: -reader(each).used_books
    )
    fitting = [each for each in usable if 2 * reader(each).used_books > labelled[each]]
    named = [each for each in usable if scheme_key(each) in names]
    house = [each for each in fitting if not _is_published(each)]
    if named or house:
        return (named or house)[0]
    for scheme in fitting:
        books = counted(reader(scheme).used_books, "book")
        note(f"The {scheme} labels of {books} could fit. To learn from them, give --labels {scheme}.")
    return None


def _is_published(scheme: str) -> bool:
    return scheme_key(scheme) in _PUBLISHED_SCHEMES or scheme.startswith("onix-")


def _model(client: Client, plan: Plan, corpus: Json) -> Json | None:
    """Updates the corpus's model if it has one, which keeps the topics' numbers and names."""
    model = client.find("models", plan.name)
    if (
        model
        and not plan.retrain
        and (model["corpus"], model["language"]) == (corpus["id"], corpus["language"])
        and plan.topics in (None, model["topics"])
    ):
        if model["revision"] == corpus["revision"] and model["created_at"] >= corpus["created_at"]:
            return {**model, "reused": True}
        try:
            updated = _built(client, "models", client.update_model(model["reference"]), "Updating the model")
        except JobError as error:
            error.add_note("--retrain trains a new model in place of updating this one.")
            raise
        suited = default_topics(updated["documents"], updated["tokens"])
        if not plan.topics and suited >= 2 * updated["topics"]:
            note(f"The catalogue has grown enough for {suited} topics. --retrain trains a model with those.")
        return updated
    if corpus["documents"] < MIN_BOOKS_FOR_TOPICS and not plan.topics:
        note(f"No topic model is trained on fewer than {MIN_BOOKS_FOR_TOPICS} books.")
        return None
    return _built(
        client, "models", client.train(plan.name, plan.name, topics=plan.topics, seed=1), "Training"
    )


def _classifier(
    client: Client, plan: Plan, corpus: Json, vocabulary: Json, model: Json | None, scheme: str | None
) -> Json:
    inputs = {"model": model["reference"] if model else None, "method": "blend"}
    labels = {"corpus": plan.name, "scheme": scheme} if scheme else None
    if built := client.find("classifiers", plan.name):
        learnt = built["labels"] or {}
        changes = (corpus["changed_at"], vocabulary["created_at"], model["created_at"] if model else "")
        if (
            all(built[name] == value for name, value in inputs.items())
            and built["vocabulary"] == vocabulary["reference"]
            and labels
            == ({name: learnt[name] for name in ("corpus", "scheme")} if "corpus" in learnt else None)
            and plan.encoder in (None, built["encoder"] or "none")
            and built["created_at"] >= max(changes)
            and not _has_new_feedback(client, built)
        ):
            return {**built, "reused": True}
    job = client.build_classifier(
        plan.name,
        vocabulary["reference"],
        labels=labels,
        encoder=plan.encoder,
        promote=plan.promote or None,
        **inputs,
    )
    result = _built(client, "classifiers", job, "Building the classifier")
    for each in _subscriptions(client, plan.name):
        note(f"The subscription {each['id']} stays on {each['classifier']}. `pressmark move` moves it.")
    return result


def _subscriptions(client: Client, classifier: str) -> list[Json]:
    return [
        each for each in client.each("subscriptions") if each["classifier"].partition("@")[0] == classifier
    ]


def _has_new_feedback(client: Client, built: Json) -> bool:
    """Whether a verdict was given, changed or withdrawn since the classifier's build was asked for."""
    jobs = (job for job in client.jobs(kind="classifier") if _target(job) == built["reference"])
    since = next((job.json["created_at"] for job in jobs), built["created_at"])
    learnt = (built.get("feedback") or {}).get("subscriptions", [])
    return any(
        each["feedback_at"] > since
        # One that was moved to this classifier brings older verdicts.
        or (
            each["id"] not in learnt
            and any(result["subjects"] for result in client.results(each["id"], state="confirmed"))
        )
        for each in _subscriptions(client, built["id"])
        if each["feedback_at"]
    )
