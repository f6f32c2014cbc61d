import json
import re
import subprocess

import pytest

from tests.harness.api import eventually, fresh
from tests.harness.language_model import KEY, choosing
from tests.harness.subscriptions import book, ids
from tests.harness.suite import PRESSMARK, environment


def books(*themes):
    return [
        book(f"{number}-{theme}", theme, title=fresh(), subjects={"own": [theme]})
        for number, theme in enumerate(themes)
    ]


def bulk(api, classifier, corpus, status=202, **fields):
    return api.post(f"/v1/classifiers/{classifier}/bulk", {"corpus": corpus, **fields}, status)


def counters(api):
    text = api.download("/metrics").decode()
    return {name: float(value) for name, value in re.findall(r"^pressmark_llm_(\w+)_total (\S+)", text, re.M)}


def test_a_suite_without_a_model_refuses_at_once(api, sample):
    assert "PRESSMARK_LLM_URL" in bulk(api, sample.classifier, sample.corpus, 422, llm="unsure")["detail"]


@pytest.mark.one_machine
def test_a_bulk_job_sends_what_it_is_asked_to_and_nothing_twice(llm_suite, themes, model):
    api, blank = llm_suite.api, {"id": "2-blank", "title": fresh()}
    corpus, before = api.corpus([*books("chess", "baking"), blank]), counters(api)

    def run(**fields):
        result = api.result(bulk(api, themes, corpus, accept_confidence=0, **fields))
        return result, api.items(result["results_url"])

    assert "llm" not in run()[0]
    assert model.calls == []
    _, found = run(llm="unsure")
    assert ([call.title for call in model.calls], ["llm" in each for each in found]) == (
        [blank["title"]],
        [False, False, True],
    )
    result, (agreed, differing, _) = run(llm="all")
    assert result["llm"] == {
        "model": "stand-in",
        "books": 3,
        "agrees": 1,
        "differs": 2,
        "failed": 0,
        "last_failure": None,
    }
    assert (agreed["state"], agreed["llm"]["reason"]) == ("accepted", "It reads so.")
    assert (differing["state"], ids(differing)) == ("needs_review", ["chess", "baking"])
    assert len(model.calls) == 3
    spent = {name: value - before[name] for name, value in counters(api).items()}
    assert spent == {"calls": 3, "failures": 0, "prompt_tokens": 300, "completion_tokens": 30}


def test_a_slow_model_delays_no_other_work_and_its_job_can_be_cancelled(llm_suite, themes, model):
    api, corpus = llm_suite.api, llm_suite.api.corpus(books(*["baking"] * 5))
    model.free.clear()
    slow = bulk(api, themes, corpus, llm="all")
    eventually(lambda: model.under_way == 2)
    assert api.result(bulk(api, themes, corpus))["documents"] == 5
    assert api.job(slow)["progress"] == {"stage": "second reading", "done": 0, "total": 5}
    api.post(f"/v1/jobs/{slow['id']}/cancel")
    assert api.ended(slow)["status"] == "cancelled"
    eventually(lambda: api.http.get(f"/v1/jobs/{slow['id']}-000000").json()["status"] == "cancelled")
    assert len(model.calls) == 2


@pytest.mark.one_machine
def test_a_wrong_key_loses_nothing_and_is_told_nowhere(llm_suite, themes, model):
    api, corpus = llm_suite.api, llm_suite.api.corpus(books("baking"))
    model.answer = lambda call: (401, {"error": f"Bad key: {call.headers['Authorization']}"}, {})
    result = api.result(bulk(api, themes, corpus, llm="all", accept_confidence=0))
    (found,) = api.items(result["results_url"])
    assert (found["state"], ids(found), found["llm"]["status"]) == ("accepted", ["baking"], "failed")
    assert "PRESSMARK_LLM_KEY" in result["llm"]["last_failure"]
    assert model.calls[0].headers["Authorization"] == f"Bearer {KEY}"
    stored = [
        (llm_suite.data / "records" / f"classification.sqlite{end}").read_bytes() for end in ("", "-wal")
    ]
    assert KEY not in llm_suite.log
    assert not any(KEY.encode() in each for each in (*stored, api.download(result["url"])))
    model.answer = lambda call: choosing("baking")
    assert api.result(bulk(api, themes, corpus, llm="all"))["llm"]["agrees"] == 1


def test_an_evaluation_measures_the_model_without_showing_it_a_label(llm_suite, themes, model):
    api, labelled = llm_suite.api, books("chess", "baking", "sailing", "volcanoes")
    labelled[3]["subjects"] = {"own": ["chess"]}
    corpus = api.corpus([*labelled, book("unlabelled", "chess", title=fresh())])
    body = {"corpus": corpus, "scheme": "own", "llm": "all", "accept_confidence": 0}
    job = api.post(f"/v1/classifiers/{themes}/evaluations", body, 202)
    api.result(job)
    found = api.get(f"/v1/reports/{job['id']}/evaluation")["llm"]
    assert found["before"] == {"books": 4, "right": 0.75, "exact": 0.75, "accepted": 1, "precision": 0.75}
    assert found["after"] == {"books": 4, "right": 0.5, "exact": 0.5, "accepted": 0.25, "precision": 1}
    assert (found["when_agreeing"]["right"], found["when_differing"]["right"]) == (1, 0.3333)
    assert len(model.calls) == 4
    assert "chess" not in model.about(labelled[3]["title"])[0].book


def pressmark(*arguments):
    done = subprocess.run(
        [*PRESSMARK, *map(str, arguments)], env=environment(), capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done


@pytest.mark.one_machine
def test_the_command_asks_the_suite_s_model_and_leaves_nothing_there(llm_suite, themes, model, tmp_path):
    (file := tmp_path / "books.jsonl").write_text("\n".join(map(json.dumps, books("sailing", "chess"))))
    before = llm_suite.api.items("/v1/corpora")
    done = pressmark("classify", file, "--llm", "all", "-c", themes, "--url", llm_suite.url, "--json")
    found = [(each["id"], each["llm"]["status"]) for each in json.loads(done.stdout)["results"]]
    assert found == [("0-sailing", "differs"), ("1-chess", "agrees")]
    assert llm_suite.api.items("/v1/corpora") == before


def test_an_audit_weighs_a_reading_that_never_saw_the_codes(llm_suite, themes, model):
    api = llm_suite.api
    vague = [{"id": code, "title": fresh(), "subjects": {"own": [code]}} for code in ("chess", "sailing")]
    corpus = api.corpus([*vague, *books("baking")])

    def audit(mode):
        result = api.result(
            api.post(
                f"/v1/classifiers/{themes}/audits", {"corpus": corpus, "scheme": "own", "llm": mode}, 202
            )
        )
        return result, {each["document"]: each for each in api.items(result["results_url"])}

    assert audit("off")[0]["counts"]["unsure"] == 2
    result, found = audit("unsure")
    assert {name: each["verdict"] for name, each in found.items()} == {
        "chess": "agrees",
        "sailing": "conflicts",
        "0-baking": "agrees",
    }
    assert (result["counts"]["agrees"], result["llm"]["books"]) == (2, 2)
    assert (found["sailing"]["suggested"][0]["id"], found["sailing"]["correction"]) == ("chess", None)
    assert sorted(call.book for call in model.calls) == sorted(f"Title: {each['title']}" for each in vague)
    assert audit("all")[1]["0-baking"]["verdict"] == "unsure"
