import csv
import os
import sqlite3
import subprocess
from contextlib import closing, contextmanager

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from pressmark.client import UnreachableError
from pressmark_cli.folders import JOURNAL
from pressmark_cli.watching import handling, loop
from pressmark_cli.watching.arrivals import PATIENCE, Arrivals, Stamp
from pressmark_cli.watching.wholeness import seems_unfinished
from tests.formats import builders
from tests.harness.api import eventually, fresh
from tests.harness.suite import EXAMPLES, PRESSMARK

FEED = (EXAMPLES / "feed.xml").read_bytes()
BREAD = "id,title\n1,Baking sourdough bread\n"
QUICKLY = ("--settle", "0.02")


@pytest.fixture
def drop(tmp_path):
    (tmp_path / "drop").mkdir()
    return tmp_path / "drop"


def once(command, drop, *arguments, code=0):
    """The names of the files that were handled, in order."""
    printed = command("watch", drop, "--once", *QUICKLY, *arguments, code=code).stdout
    return [line.partition(":")[0] for line in printed.splitlines()]


def written(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("[!.]*") if path.is_file())


def table(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def onix(*products):
    return f'<ONIXMessage release="3.0">{"".join(products)}</ONIXMessage>'


def codes(path):
    found = etree.parse(path).iterfind(".//{*}Subject[@sourcename='Pressmark']/{*}SubjectCode")
    return [each.text for each in found]


def test_each_file_gets_its_records_its_table_or_its_reason_and_stays_as_it_is(offline, drop):
    (drop / "imprint").mkdir()
    inputs = {
        "feed.xml": FEED,
        "imprint/list.csv": f"{BREAD}2,\n".encode(),
        "book.epub": builders.epub("Magma and lava"),
        "cover.png": b"\x89PNG\r\n\x1a\n" + bytes(range(256)),
        "later.xml.part": FEED[:100],
    }
    for name, content in inputs.items():
        (drop / name).write_bytes(content)
    stamps = [Stamp.of(drop / name) for name in inputs]
    asked = ("--scheme", "thema", "--scheme", "lcc")
    once(offline, drop, *asked, code=3)
    out = drop / "out"
    assert [name for name in written(out) if not name.startswith("feed.xml.")] == [
        "book.epub.csv",
        "cover.png.refused.txt",
        "feed.xml",
        "imprint/list.csv",
        "imprint/list.csv.notes.txt",
    ]
    assert (out / "cover.png.refused.txt").read_text().strip()
    assert "Rejected at position 3" in (out / "imprint/list.csv.notes.txt").read_text()
    assert table(out / "imprint/list.csv")[0]["pressmark_lcc_code"].startswith("TX")
    offline("classify", drop / "feed.xml", *asked, "-o", drop.parent / "same.xml")
    assert (out / "feed.xml").read_bytes() == (drop.parent / "same.xml").read_bytes()
    assert [Stamp.of(drop / name) for name in inputs] == stamps


def test_books_that_need_review_are_listed_beside_their_records(offline, drop):
    (drop / "feed.xml").write_text(onix(builders.product(builders.detail(title="Of the"))))
    once(offline, drop)
    assert codes(drop / "out/feed.xml") == []
    assert [row["id"] for row in table(drop / "out/feed.xml.review.csv")] == ["a"]


def test_nothing_is_handled_twice_and_a_changed_or_resent_file_is_handled_anew(offline, drop):
    first = drop / "a.csv"
    first.write_text(BREAD)
    assert once(offline, drop) == ["a.csv"]
    (drop / "out/a.csv").unlink()
    assert once(offline, drop) == []
    first.write_text(BREAD)
    assert once(offline, drop) == []
    first.rename(drop / "b.csv")
    assert once(offline, drop) == []

    first.write_text(f"{BREAD}2,Chess openings\n")
    assert once(offline, drop) == ["a.csv"]
    first.unlink()
    assert once(offline, drop) == []
    first.write_text(f"{BREAD}2,Chess openings\n")
    assert once(offline, drop) == ["a.csv"]
    assert len(table(drop / "out/a.csv")) == 2


def test_files_that_were_out_of_sight_for_a_while_are_not_new(offline, drop):
    (drop / "share").mkdir()
    (drop / "share/a.csv").write_text(BREAD)
    assert once(offline, drop) == ["share/a.csv"]
    (drop / "share").rename(drop / ".away")
    assert once(offline, drop) == []
    (drop / ".away").rename(drop / "share")
    assert once(offline, drop) == []


def test_a_mended_file_loses_its_reason(offline, drop):
    (drop / "a.csv").touch()
    once(offline, drop, code=3)
    assert (once(offline, drop), written(drop / "out")) == ([], ["a.csv.refused.txt"])
    (drop / "a.csv").write_text(BREAD)
    assert (once(offline, drop), written(drop / "out")) == (["a.csv"], ["a.csv"])


def test_any_name_gets_a_result(offline, drop):
    for name in ("x" * 250 + ".txt", "x" * 249 + "y.txt", os.fsdecode(b"M\xfcller.txt")):
        (drop / name).write_text("Baking sourdough bread")
    assert len(once(offline, drop)) == len(written(drop / "out")) == 3


@pytest.mark.parametrize("is_together", [True, False])
def test_a_record_borrows_from_its_ebook(offline, drop, is_together):
    record = onix(builders.product(builders.detail(title="Volcanoes")))
    contents = ["Baking a loaf of bread", "Flour and yeast", "Kneading dough", "Sourdough starters"] * 3
    ebook = builders.epub(*contents, metadata=f"<dc:identifier>{builders.ISBN}</dc:identifier>")
    asked = ("--scheme", "lcc", "--unreviewed")
    if is_together:
        (drop / "a.xml").write_text(record)
    (drop / "b.epub").write_bytes(ebook)
    once(offline, drop, *asked)
    (drop / "a.xml").write_text(record)
    once(offline, drop, *asked)
    assert codes(drop / "out/a.xml")[0].startswith("TX")
    offline("classify", drop, *asked, "-o", drop.parent / "same.xml")
    assert codes(drop.parent / "same.xml") == codes(drop / "out/a.xml")
    assert b"yeast" not in (drop / "out" / JOURNAL).read_bytes()


def test_a_suite_is_fed_in_the_order_of_the_files(pressmark, api, drop):
    name = fresh()
    feeds = {
        "z.xml": onix(builders.product(builders.detail(title="Lava"))),
        "y.csv": "id,title\nb,Chess\n",
        "x.csv": "id,title\nb,Chess openings\n",
        "w.xml": onix(builders.product(notification="05")),
    }
    for age, (file, content) in enumerate(feeds.items()):
        (drop / file).write_text(content)
        os.utime(drop / file, (age, age))
    assert once(pressmark, drop, "--corpus", name) == list(feeds)
    assert [book["title"] for book in api.items(f"/v1/corpora/{name}/documents")] == ["Chess openings"]
    assert (drop / "out/w.xml").read_text() == feeds["w.xml"]


def test_an_outage_refuses_no_file_and_imports_none_twice(pressmark, api, drop, monkeypatch):
    name, classify, calls = fresh(), handling.Run.classify_books, []

    def away_at_first(run):
        calls.append(run)
        if len(calls) <= 4:
            raise UnreachableError("No answer.")
        classify(run)

    def sleep(seconds):
        if (drop / "out/a.csv").exists():
            raise KeyboardInterrupt

    (drop / "a.csv").write_text(BREAD)
    monkeypatch.setattr(handling.Run, "classify_books", away_at_first)
    assert once(pressmark, drop, "--corpus", name, code=5) == []
    monkeypatch.setattr(loop, "sleep", sleep)
    ran = pressmark("watch", drop, *QUICKLY, "--corpus", name, code=130)
    assert (ran.stderr.count("trying again"), written(drop / "out")) == (1, ["a.csv"])
    assert [job["target"] for job in api.items("/v1/corpus/jobs", kind="import")].count(name) == 1


def test_a_file_that_kills_the_process_is_given_up(offline, drop):
    (drop / "a.csv").write_text(BREAD)
    once(offline, drop)
    for attempts, code in ((2, 0), (3, 3)):
        with closing(sqlite3.connect(drop / "out" / JOURNAL)) as db, db:
            db.execute("UPDATE files SET state = 'started', attempts = ?", (attempts,))
        once(offline, drop, code=code)
    assert "died 3 times" in (drop / "out/a.csv.refused.txt").read_text()


def test_a_wrong_command_ends_before_any_file_is_blamed(offline, pressmark, drop):
    (drop / "a.csv").write_text(BREAD)
    once(offline, drop, "-o", drop, code=2)
    once(offline, drop, "-o", drop.parent, code=2)
    once(offline, drop, "--scheme", "none-such", code=1)
    once(pressmark, drop, "-c", "general", "--within", "physcs", code=1)
    once(offline, drop, "--column", "Blurb=none-such", code=1)
    assert written(drop) == ["a.csv"]


def test_a_running_watch_waits_for_a_slow_writer_and_survives_being_killed(pressmark, drop):
    @contextmanager
    def watching():
        command = [*PRESSMARK, "watch", drop, "-c", "general", "--settle", "0.3"]
        with subprocess.Popen(command, env=pressmark.environment, stdout=-1, stderr=-1, text=True) as process:
            try:
                assert "Watching" in process.stderr.readline()
                yield process
            finally:
                process.kill()

    with watching() as process:
        assert "Another" in pressmark("watch", drop, "-c", "general", "--once", code=1).stderr
        with (drop / "feed.xml").open("wb", buffering=0) as file:
            file.write(FEED[:2000])
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(1)
            assert written(drop / "out") == []
            file.write(FEED[2000:])
        assert process.stdout.readline().startswith("feed.xml: 6 books")
        with closing(sqlite3.connect(drop / "out" / JOURNAL)) as db:
            eventually(lambda: db.execute("SELECT 1 FROM files WHERE state = 'done'").fetchall())
    (drop / "out/.pressmark-0123456789ab").touch()
    (drop / "next.csv").write_text(BREAD)
    with watching() as process:
        assert process.stdout.readline().startswith("next.csv: 1 book")
        process.terminate()
        assert (process.wait(), process.stdout.read()) == (0, "")
    assert not (drop / "out/.pressmark-0123456789ab").exists()


def test_a_list_that_starts_with_a_uri_is_not_taken_for_unfinished_xml(drop):
    (drop / "a.tsv").write_text("<http://example.org/1>\tLava\n")
    assert not seems_unfinished(drop / "a.tsv")


def test_no_file_overtakes_one_that_is_still_being_written(drop):
    def ready(now):
        arrivals.see({path: Stamp.of(path) for path in drop.iterdir()}, now)
        return [path.name for path, _ in arrivals.ready(now)]

    arrivals = Arrivals(settle=1)
    (drop / "z.xml").write_bytes(FEED[:1000])
    assert ready(0) == []
    (drop / "a.csv").write_text(BREAD)
    assert ready(1) == ready(5) == []
    (drop / "z.xml").write_bytes(FEED)
    assert ready(6) == []
    assert ready(7) == ["z.xml", "a.csv"]
    (drop / "book.epub").write_bytes(builders.epub("Lava")[:-30])
    assert ready(8) == []
    assert ready(6 + PATIENCE) == ["z.xml", "a.csv"]
    assert ready(8 + PATIENCE) == ["z.xml", "a.csv", "book.epub"]


WHOLE = [
    FEED.strip(),
    FEED.decode().strip().encode("utf-16"),
    builders.epub("Lava"),
    builders.pdf("Lava").strip(),
    b"00046nam a2200037 a 4500245000800000\x1e00\x1faLava\x1e\x1d",
    b'{"title": "' + b"Lava " * 200 + b'"}',
]


@given(st.sampled_from(WHOLE), st.floats(0.6, 0.97))
def test_a_file_that_is_cut_short_seems_unfinished(tmp_path_factory, content, share):
    path = tmp_path_factory.getbasetemp() / "arriving"
    path.write_bytes(content)
    assert not seems_unfinished(path)
    path.write_bytes(content[: int(len(content) * share)])
    assert seems_unfinished(path)
