import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import insert, update

from pressmark.document import Document
from pressmark.llm.client import AwayError, ChatClient, RejectedError
from pressmark.llm.prompt import Prompt
from pressmark.llm.reader import SecondReader
from pressmark.runtime.migrations import upgrade
from pressmark.runtime.storage.database import Database
from pressmark.subjects.answers.options import Options
from pressmark.subjects.build import build_classifier
from pressmark.subjects.vocabulary.model import Subject, Vocabulary
from pressmark_classification.llm.batch import Batch
from pressmark_classification.llm.ledger import Ledger, usage
from pressmark_classification.tables import llm_calls, llm_usage
from tests.harness.api import eventually
from tests.harness.language_model import choosing, completion


@pytest.fixture
def database(tmp_path):
    upgrade("classification", found := Database.in_file(tmp_path / "records"))
    return found


@pytest.fixture
def ledger(database, stand_in):
    """Each call of it gives another worker's."""
    client = ChatClient(stand_in.url, "small", None, 60, use_proxy=False)
    return lambda at_once=4, calls_a_day=100: Ledger(database, client, at_once, calls_a_day)


def ask(ledger, key, check=lambda: None):
    return ledger.ask(key, lambda: Prompt(f"Title: {key}", {"a": "A"}), check)


def used(database):
    with database.read() as db:
        return usage(db)


def change(database, **values):
    with database.write() as db:
        db.execute(update(llm_usage).values(**values))


def read(ledger, *titles, patience=60):
    classifier = build_classifier(Vocabulary([Subject("a", "Lava"), Subject("b", "Ice")]))[0]
    results = [
        (Document(title=title), {"state": "needs_review", "subjects": [], "warnings": []}) for title in titles
    ]
    found = Batch(ledger, "all", patience=patience).reread(
        SecondReader(classifier, Options(), "small"), results
    )
    return [result["llm"] for result in found]


def test_workers_share_the_bound_on_calls_at_once_and_make_each_call_once(ledger, stand_in, database):
    free = threading.Event()
    stand_in.answer = lambda call: free.wait() and choosing("a")
    waited = set()
    with ThreadPoolExecutor(8) as threads:
        replies = [
            threads.submit(ask, ledger(at_once=2), "abcd"[n % 4], lambda n=n: waited.add(n)) for n in range(8)
        ]
        eventually(lambda: stand_in.under_way >= 2 and len(waited) == 8)
        free.set()
    assert [reply.result().subjects for reply in replies] == [["a"]] * 8
    assert (stand_in.most_at_once, len(stand_in.calls)) == (2, 4)
    now = used(database)
    assert (now.calls, now.failures, now.prompt_tokens, now.completion_tokens) == (4, 0, 400, 40)


def test_the_day_s_calls_run_out_and_come_back(ledger, stand_in, database):
    for key in "aba":
        ask(ledger(calls_a_day=2), key)
    with pytest.raises(AwayError, match="2 calls"):
        ask(ledger(calls_a_day=2), "c")
    change(database, day=llm_usage.c.day - 1)
    ask(ledger(calls_a_day=2), "c")
    assert [call.title for call in stand_in.calls] == ["a", "b", "c"]


def test_retry_after_pauses_every_worker(ledger, stand_in):
    stand_in.answer = lambda call: (429, {}, {"Retry-After": "600"})
    for key in "ab":
        with pytest.raises(AwayError, match="429") as raised:
            ask(ledger(), key)
    assert len(stand_in.calls) == 1
    assert raised.value.retry_after > 500


def test_pauses_double_up_to_a_limit(ledger, stand_in, database):
    stand_in.answer, pauses = lambda call: (503, {}, {}), []
    for _ in range(9):
        before = time.time()
        with pytest.raises(AwayError):
            ask(ledger(), "a")
        pauses.append((used(database).paused_until - time.time(), used(database).paused_until - before))
        change(database, paused_until=0)
    for expected, (least, most) in zip([0.5, 1, 2, 4, 8, 16, 30, 30, 30], pauses, strict=True):
        assert least <= expected <= most


def test_a_refusal_is_kept_but_a_rejected_request_is_not(ledger, stand_in, database):
    stand_in.answer = lambda call: completion(None, refusal="No.") if call.title == "a" else (400, {}, {})
    for _ in range(2):
        assert ask(ledger(), "a").is_failure
        with pytest.raises(RejectedError):
            ask(ledger(), "b")
    assert [call.title for call in stand_in.calls] == ["a", "b", "b"]
    assert used(database).failures == 3


def test_a_crashed_worker_s_place_is_freed(ledger, database):
    with database.write() as db:
        db.execute(insert(llm_calls).values(key="a", lease_until=time.time() + 0.2))
    assert ask(ledger(at_once=1), "a").subjects == ["a"]


def test_a_caller_can_leave_a_slow_call_whose_reply_is_still_kept(ledger, stand_in):
    free = threading.Event()
    stand_in.answer = lambda call: free.wait() and choosing("a")

    def check():
        if stand_in.calls:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        ask(ledger(), "a", check)
    free.set()
    assert eventually(lambda: ledger().kept("a")).subjects == ["a"]


def test_a_batch_retries(ledger, stand_in):
    stand_in.answer = lambda call: choosing("a") if len(stand_in.calls) > 1 else (500, {}, {})
    assert [each["subjects"] for each in read(ledger(), "One", "Two")] == [["a"], ["a"]]
    assert len(stand_in.calls) == 3


@pytest.mark.parametrize(
    ("answer", "cause"), [((401, {}, {}), "LLM_KEY"), ((429, {}, {"Retry-After": "600"}), "429")]
)
def test_a_batch_goes_on_without_a_model_that_stays_away(ledger, stand_in, answer, cause):
    read(ledger(), "Kept")
    stand_in.answer = lambda call: answer
    *lost, kept = read(ledger(at_once=1), *"ABCDEF", "Kept")
    assert all(each["status"] == "failed" and cause in each["reason"] for each in lost)
    assert (kept["subjects"], len(stand_in.calls)) == (["a"], 2)


def test_one_book_that_upsets_the_server_costs_no_other_its_reading(ledger, stand_in):
    stand_in.answer = lambda call: (500, {}, {}) if call.title == "Bad" else choosing("a")
    found = read(ledger(at_once=1), "Bad", "Good", patience=1.3)
    assert [each["status"] for each in found] == ["failed", "differs"]
