"""Trying several numbers of topics and seeds. The corpus is analysed once, and each trial is a part."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from pressmark import artefact
from pressmark.lda import model_selection
from pressmark.lda.settings import check_corpus, choose_settings
from pressmark.runtime.jobs.attempt import Attempt
from pressmark.runtime.jobs.kinds import Done, FanOut, JobKind
from pressmark.runtime.jobs.snapshots import take_snapshot
from pressmark.text.bags import Bags
from pressmark_training.schemas.models import ModelSearchSchema
from pressmark_training.tasks.sampling import Monitor, analyse, analyser_of
from pressmark_training.tasks.training import QUEUE, SETTINGS


def _split(attempt: Attempt) -> FanOut:
    books = take_snapshot(attempt, attempt.params["corpus"])
    bags = analyse(attempt, books, analyser_of(attempt))
    check_corpus(bags)
    with attempt.blobs.writing(f"{attempt.work}/bags") as path:
        artefact.write(bags.to_artefact(), "bags", path)
    params = attempt.params
    candidates = sorted(set(params.get("topics") or model_selection.default_candidates(bags)))
    seeds = sorted(set(params["seeds"]))
    return FanOut(TRIAL, [{**params, "topics": k, "seed": seed} for k in candidates for seed in seeds])


def _try(attempt: Attempt) -> Done:
    bags = Bags.from_artefact(artefact.read("bags", attempt.blobs.path(f"{attempt.work}/bags")))
    settings = choose_settings(bags, **{name: attempt.params.get(name) for name in SETTINGS})
    monitor = Monitor(attempt, settings.iterations)
    threads, resume = attempt.params.get("threads"), monitor.checkpoint()
    trial = model_selection.run_trial(
        bags, analyser_of(attempt), settings, threads=threads, on_sweep=monitor, resume=resume
    )
    return Done(trial.to_json())


def _gather(attempt: Attempt, trials: list[Mapping[str, Any]]) -> Done:
    *_, revision = attempt.params["snapshot"]
    return Done(
        {
            "corpus": attempt.params["corpus"],
            "revision": revision,
            "vocabulary": attempt.params.get("vocabulary"),
            "trials": trials,
            "recommendation": asdict(
                model_selection.recommend([model_selection.Trial.from_json(each) for each in trials])
            ),
        }
    )


SEARCH = JobKind("model-search", QUEUE, _split, _gather, result=ModelSearchSchema)
TRIAL = JobKind("model-search-trial", QUEUE, _try, is_part=True)
