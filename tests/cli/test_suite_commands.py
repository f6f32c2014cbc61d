import json
import os
import pty
import signal
import subprocess

import pytest
from lxml import etree

from tests.formats.builders import ISBN, OTHER_ISBN
from tests.harness.api import eventually, fresh
from tests.harness.suite import EXAMPLES, PRESSMARK


@pytest.fixture
def endless_job(pressmark, api, sample):
    arguments = ("--corpus", sample.corpus, "--topics", 500, "--iterations", 100_000, "--no-wait")
    job = pressmark.json("train", fresh(), *arguments)
    yield job["id"]
    api.ended(api.post(f"/v1/jobs/{job['id']}/cancel"))


def test_ctrl_c_ends_the_wait_and_not_the_job(pressmark, endless_job):
    screen, terminal = pty.openpty()
    with subprocess.Popen(
        [*PRESSMARK, "jobs", "wait", endless_job],
        stdout=subprocess.PIPE,
        stderr=terminal,
        env={**pressmark.environment, "TERM": "xterm"},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as waiting:
        os.close(terminal)
        shown = b""
        while b"Training: " not in shown:
            shown += os.read(screen, 4096)
        waiting.send_signal(signal.SIGINT)
        while b"stops it." not in shown:
            shown += os.read(screen, 4096)
        assert (waiting.wait(), waiting.stdout.read()) == (130, b"")
    os.close(screen)
    assert f"`pressmark jobs cancel {endless_job}`" in shown.decode()

    assert "goes on" in pressmark("jobs", "wait", endless_job, "--timeout", 0, code=7).stderr
    assert endless_job in pressmark("jobs", "list", "--kind", "training").stdout
    pressmark("jobs", "cancel", endless_job)
    assert "was cancelled" in pressmark("jobs", "wait", endless_job, code=4).stderr


def test_an_import_says_what_it_did(pressmark, api, tmp_path):
    name, table = fresh(), tmp_path / "books.csv"
    table.write_text("id,title,Back cover=x\n1,Lava,Hot rock\n2,,\n")
    ran = pressmark("import", name, table, "--column", "Back cover=x=description", code=3)
    assert ran.stdout == f"Corpus {name}: 1 book added, 1 rejected.\n"
    assert "Rejected at position 3" in ran.stderr
    assert api.get(f"/v1/corpora/{name}/documents/1")["description"] == "Hot rock"
    assert "in the language en" in pressmark("import", name, table, "--language", "de", code=1).stderr
    assert "failed. " in pressmark("import", name, "-", input=b"", code=4).stderr


def test_several_files_and_folders_are_imported_in_order_past_a_refused_one(pressmark, api, tmp_path):
    name, folder = fresh(), tmp_path / "feeds"
    folder.mkdir()
    (folder / "2.csv").write_text("id,title\n1,Lava\n")
    (folder / "3.csv").touch()
    (folder / "10.csv").write_text("id,title\n1,Lava flows\n")
    (tmp_path / "last.csv").write_text("id,title\n2,Chess\n")
    reports = pressmark.json("import", name, folder, tmp_path / "last.csv", code=3)
    assert [(each.get("added"), "error" in each) for each in reports] == [
        (1, False),
        (None, True),
        (0, False),
        (1, False),
    ]
    assert [book["title"] for book in api.items(f"/v1/corpora/{name}/documents")] == ["Lava flows", "Chess"]
    ran = pressmark("import", name, folder / "3.csv", tmp_path / "last.csv", code=3)
    assert ran.stdout == f"Corpus {name}, from {tmp_path / 'last.csv'}: 0 books added, 1 unchanged.\n"
    assert f"Refused {folder / '3.csv'}" in ran.stderr


def test_deleting_needs_consent_and_respects_holds(pressmark, api):
    corpus, name = api.corpus([{"id": "1", "title": "Lava"}]), fresh()
    made = pressmark.json("subscribe", name, "--corpus", corpus, "--limit", 1, "--accept-confidence", 0)
    assert (made["options"], made["accept_confidence"]) == ({"limit": 1}, 0)
    assert name in pressmark("list", "subscriptions").stdout
    assert "--yes" in pressmark("delete", "subscription", name, code=2).stderr
    assert name in pressmark("delete", "corpus", corpus, "--yes", code=1).stderr
    assert pressmark.json("delete", "subscriptions", name, "--yes") == {"deleted": [name]}
    assert pressmark("results", name, "--json", code=1).stdout == ""


@pytest.mark.parametrize("kind", ["corpora", "vocabularies", "models", "classifiers"])
def test_listing_and_showing(pressmark, sample, kind):
    listed = pressmark.json("list", kind)
    assert len(pressmark("list", kind).stdout.splitlines()) == len(listed) + 1 > 1
    assert listed[0]["created_at"] in pressmark("show", kind, listed[0]["id"]).stdout


def test_an_export_and_classify_write_the_same_table(pressmark, sample, tmp_path):
    name = fresh()
    pressmark("subscribe", name, "--corpus", sample.corpus, "-c", sample.classifier)
    report = pressmark.json("export", name, "--unreviewed", "-o", tmp_path / "exported.csv")
    pressmark(
        "classify", EXAMPLES / "books.jsonl", "-c", sample.classifier, "-o", tmp_path / "classified.csv"
    )
    assert report["records"] == 72
    assert (tmp_path / "exported.csv").read_text() == (tmp_path / "classified.csv").read_text()

    pressmark("confirm", name, "book-01", code=2)
    pressmark("confirm", name, "book-01", "fossils")
    (confirmed,) = json.loads(pressmark("results", name, "--state", "confirmed", "--json").stdout)
    assert confirmed["subjects"][0]["id"] == "fossils"
    pressmark("delete", "subscription", name, "--yes", "--discard")


def test_an_export_with_a_scheme_given_twice_writes_both(pressmark, api, tmp_path):
    name, feed, both = fresh(), EXAMPLES / "feed.xml", ("--scheme", "thema", "--scheme", "lcc")
    pressmark("subscribe", name, "--corpus", api.corpus(file=feed))
    pressmark("export", name, feed, *both, "--unreviewed", "-o", tmp_path / "both.xml")
    for product in etree.parse(tmp_path / "both.xml").iterfind("{*}Product"):
        ours = product.iterfind(".//{*}Subject[@sourcename='Pressmark']/{*}SubjectSchemeIdentifier")
        assert {"93", "03"} <= {each.text for each in ours}
    pressmark("export", name, *both, "--unreviewed", "-o", tmp_path / "exported.csv")
    pressmark("classify", feed, *both, "-c", "general", "-o", tmp_path / "classified.csv")
    assert (tmp_path / "exported.csv").read_text() == (tmp_path / "classified.csv").read_text()
    pressmark("export", name, "--replace", "-o", tmp_path / "exported.csv", code=2)
    pressmark("delete", "subscription", name, "--yes")


def test_a_spot_check_is_given_in_the_scheme_that_ships(pressmark, api):
    corpus, name = api.corpus([{"id": "1", "title": "Chess openings, gambits and endgames"}]), fresh()
    settings = ("--scheme", "thema", "--check-share", 1, "--accept-confidence", 0)
    pressmark("subscribe", name, "--corpus", corpus, *settings)
    eventually(lambda: pressmark.json("results", name, "--spot-checks"))
    told = pressmark("confirm", name, 1, "WDMG1", "--scheme", "thema", "--qualifier", "1DST").stdout
    assert told == "Confirmed 1: thema WDMG1.\n"
    assert pressmark.json("verdicts", "list", name)[0]["qualifiers"] == ["1DST"]
    assert "Right: 1 of 1 checked book" in pressmark("results", name, "--spot-checks").stderr
    pressmark("delete", "subscription", name, "--yes", "--discard")


def test_a_build_takes_a_language_and_says_whether_it_was_promoted(pressmark, api, sample):
    name, vocabulary = fresh(), api.get(f"/v1/classifiers/{sample.classifier}")["vocabulary"]
    build = ("build", name, "--vocabulary", vocabulary, "--encoder", "none")
    assert "now the current version" in pressmark(*build, "--language", "de").stdout
    assert api.get(f"/v1/classifiers/{name}")["language"] == "de"
    assert "not made current" in pressmark(*build, "--no-promote").stdout


def test_another_book_replaces_one_only_when_asked(pressmark, api):
    name = fresh()
    pressmark("import", name, "-", input=f"id,isbn,title\n1,{ISBN},Lava\n")
    other = f"id,isbn,title\n1,{OTHER_ISBN},Chess openings\n"
    assert "--replace" in pressmark("import", name, "-", input=other, code=3).stderr
    assert api.get(f"/v1/corpora/{name}/documents/1")["title"] == "Lava"
    assert "1 replaced" in pressmark("import", name, "-", "--replace", input=other).stdout


def test_verdicts_are_undone_carried_and_never_lost_unasked(pressmark, api, sample, tmp_path):
    corpus, first, second, third = api.corpus([{"id": "1", "title": "Lava"}]), fresh(), fresh(), fresh()
    for name in (first, second, third):
        pressmark("subscribe", name, "--corpus", corpus, "-c", sample.classifier)
    seen = pressmark.json("confirm", first, 1, "volcanoes")["sequence"]
    pressmark("confirm", first, 1, "fossils", "--sequence", seen)
    pressmark("confirm", first, 1, "--none", "--sequence", seen, code=1)
    pressmark("verdicts", "undo", first, 1, "--sequence", seen, code=1)
    assert pressmark("verdicts", "undo", first, 1).stdout == "1 is now confirmed: volcanoes.\n"
    assert "fossils" in pressmark("verdicts", "list", first, 1).stdout

    assert "--discard" in pressmark("delete", "subscription", first, "--yes", code=1).stderr
    assert "2 verdicts" in pressmark("verdicts", "export", first, "-o", tmp_path / "kept.jsonl").stdout
    assert "2 carried" in pressmark("verdicts", "import", second, "--from", first).stdout
    assert pressmark.json("verdicts", "import", third, tmp_path / "kept.jsonl")["carried"] == 2
    for name in (first, second, third):
        assert pressmark.json("results", name)[0]["state"] == "confirmed"
        pressmark("delete", "subscription", name, "--yes", "--discard")
