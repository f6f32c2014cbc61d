import csv
import json
import os
import subprocess

import onixcheck
import pymarc
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from pressmark.document import Document
from pressmark.formats.books import read_books
from pressmark.formats.tables import read_tables
from pressmark.formats.works import with_shared_evidence
from pressmark.subjects import builtin
from pressmark_cli.terminal.text import as_json, plain
from pressmark_cli.workflow.spool import temporary_spool
from tests.harness.books import themed_books
from tests.harness.suite import EXAMPLES, PRESSMARK

FEED = EXAMPLES / "feed.xml"
BREAD = {
    "id": "bread",
    "title": "Sourdough bread",
    "toc": ["Baking a loaf", "Flour and yeast", "Kneading dough"],
}


def lines(path, *books):
    path.write_text("".join(f"{json.dumps(book) if isinstance(book, dict) else book}\n" for book in books))
    return path


def test_here_and_in_the_suite_the_answers_are_those_of_an_upload(offline, pressmark, api):
    here = offline.json("classify", FEED, "--scheme", "thema")["results"]
    assert here == pressmark.json("classify", FEED, "--scheme", "thema", "-c", "general")["results"]
    assert here == api.upload("/v1/classifiers/general/classify", FEED, scheme="thema")["results"]


def test_a_file_of_several_batches_keeps_its_order(pressmark, sample, tmp_path):
    books = list(themed_books(1100, words=3))
    found = pressmark.json("classify", lines(tmp_path / "many.jsonl", *books), "-c", sample.classifier)
    assert [(each["position"], each["id"]) for each in found["results"]] == list(
        enumerate((b["id"] for b in books), 1)
    )


def test_a_corpus_gets_the_answers_of_its_file(pressmark, sample):
    of_file = pressmark.json("classify", EXAMPLES / "books.jsonl", "-c", sample.classifier)["results"]
    of_corpus = pressmark.json("classify", "--corpus", sample.corpus, "-c", sample.classifier)["results"]
    assert of_corpus == [{name: each[name] for name in each if name != "position"} for each in of_file]


def test_a_second_run_builds_nothing_and_a_damaged_cache_is_mended(offline, cache, monkeypatch):
    first, build = offline.json("classify", FEED), builtin.general_classifier
    builds = []
    monkeypatch.setattr(builtin, "general_classifier", lambda encoder: builds.append(1) or build(encoder))
    assert (offline.json("classify", FEED), builds) == (first, [])
    (stored,) = cache.glob("pressmark/classifier-*.safetensors")
    damaged = stored.read_bytes()[:5000]
    stored.unlink()
    stored.write_bytes(damaged)
    assert (offline.json("classify", FEED), offline.json("classify", FEED), builds) == (first, first, [1])


def test_only_accepted_subjects_go_into_onix_and_a_later_pass_replaces_them(offline, tmp_path):
    def written(path):
        return {
            product.findtext("{*}RecordReference"): {
                subject.findtext("{*}SubjectCode")
                for subject in product.iterfind(".//{*}Subject[@sourcename='Pressmark']")
                if subject.findtext("{*}SubjectSchemeIdentifier") == "93"
            }
            for product in etree.parse(path).iterfind("{*}Product")
        }

    results = offline.json("classify", FEED, "--scheme", "thema")["results"]
    strict = (
        "--scheme",
        "thema",
        "--accept-confidence",
        sorted(r["subjects"][0]["confidence"] for r in results)[3],
    )
    results = offline.json("classify", FEED, *strict)["results"]
    offline("classify", FEED, *strict, "--unreviewed", "-o", tmp_path / "all.xml")
    offline("classify", tmp_path / "all.xml", *strict, "-o", tmp_path / "sure.xml")
    assert written(tmp_path / "all.xml") == {r["id"]: {s["id"] for s in r["subjects"]} for r in results}
    sure = {r["id"]: {s["id"] for s in r["subjects"] if s["accepted"]} for r in results}
    assert written(tmp_path / "sure.xml") == sure
    assert {bool(codes) for codes in sure.values()} == {True, False}
    assert onixcheck.validate(str(tmp_path / "sure.xml")) == []


def test_a_scheme_given_twice_writes_both_by_every_route(offline, pressmark, sample, tmp_path):
    both = ("--scheme", "thema", "--scheme", "LCC")
    thema, lcc = (offline.json("classify", FEED, "--scheme", each)["results"] for each in ("thema", "lcc"))
    together = offline.json("classify", FEED, *both, "--scheme", "Thema")["results"]
    assert [(each["subjects"], each["schemes"]) for each in together] == [
        (one["subjects"], {"lcc": other["subjects"]}) for one, other in zip(thema, lcc, strict=True)
    ]
    offline("classify", FEED, *both, "--unreviewed", "-o", tmp_path / "both.xml")
    for product in etree.parse(tmp_path / "both.xml").iterfind("{*}Product"):
        ours = product.iterfind(".//{*}Subject[@sourcename='Pressmark']/{*}SubjectSchemeIdentifier")
        assert {"93", "03"} <= {each.text for each in ours}
    offline("classify", EXAMPLES / "books.jsonl", *both, "-o", tmp_path / "file.csv")
    pressmark("classify", "--corpus", sample.corpus, *both, "-o", tmp_path / "corpus.csv")
    of_file, of_corpus = (
        [(row["pressmark_code"], row["pressmark_lcc_code"]) for row in table(tmp_path / name)]
        for name in ("file.csv", "corpus.csv")
    )
    assert of_file == of_corpus
    assert all(of_file[0])


def table(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def test_a_folder_is_read_in_the_order_of_its_names_without_what_programs_leave_there(offline, tmp_path):
    (tmp_path / "in" / "more").mkdir(parents=True)
    assert "has no files" in offline("classify", tmp_path / "in", code=1).stderr
    for name in ("feed-10.json", "feed-9.json", "more/a.json", ".DS_Store", "~$b.json", "c.json.part"):
        lines(tmp_path / "in" / name, {**BREAD, "id": name})
    found = offline.json("classify", tmp_path / "in", lines(tmp_path / "a.json", BREAD))["results"]
    assert [each["id"] for each in found] == ["feed-9.json", "feed-10.json", "more/a.json", "bread"]


def test_marc_comes_back_with_each_record_its_own_class(offline, tmp_path):
    def record(title):
        made = pymarc.Record(force_utf8=True, leader="00000nam a2200000 a 4500")
        made.add_field(pymarc.Field("001", data="same"))
        made.add_field(pymarc.Field("245", ["0", "0"], [pymarc.Subfield("a", title)]))
        return made.as_marc()

    source, target = tmp_path / "in.mrc", tmp_path / "out.mrc"
    source.write_bytes(record("Baking sourdough bread") + record("Linear algebra and matrices"))
    assert ".mrc" in offline("classify", source, "-o", tmp_path / "out.xml", code=2).stderr
    offline("classify", source, "--scheme", "LCC", "--unreviewed", "-o", target)
    assert [each["050"]["a"][:2] for each in pymarc.MARCReader(target.read_bytes())] == ["TX", "QA"]


def test_a_title_stays_text(offline, tmp_path):
    title = "=1+1 [bold]Bread[/bold] :bread: \x1b[31m\x9b\u202e"
    source = lines(tmp_path / "books.jsonl", {**BREAD, "title": title})
    (read,) = (record.document.title for record in read_books(source))
    table, printed = offline("classify", source).stdout, offline("classify", source, "--json").stdout
    assert "=1+1 [bold]Bread[/bold] :bread:" in table
    assert not {"\x1b", "\x9b", "\u202e"} & set(table + printed)
    assert json.loads(printed)["results"][0]["title"] == read
    for name in ("out.csv", "out.xlsx"):
        offline("classify", source, "-o", tmp_path / name)
        assert [record.document.subjects for record in read_books(tmp_path / name)] == [{}]
    assert list(csv.reader((tmp_path / "out.csv").read_text().splitlines()))[1][2] == f"'{read}"
    _, row = next(read_tables(tmp_path / "out.xlsx")).rows
    assert row.cells[2].startswith("=1+1 [bold]")


@given(st.text(st.characters(max_codepoint=0x2100)))
def test_no_text_steers_the_terminal(text):
    assert json.loads(as_json(text)) == text
    for shown in (plain(text), as_json(text).decode()):
        assert not any(each < " " or "\x7f" <= each <= "\x9f" for each in shown)


def test_damaged_records_and_files_are_reported_and_the_rest_answered(offline, tmp_path):
    source = lines(tmp_path / "books.jsonl", BREAD, '{"title": ', {**BREAD, "id": "more"})
    assert "Rejected at position 2" in offline("classify", source, code=3).stderr
    (tmp_path / "empty").touch()
    found = offline.json("classify", source, tmp_path / "empty", code=3)
    assert [each["id"] for each in found["results"]] == ["bread", "more"]
    assert [each["file"] for each in found["rejected"]] == [str(source), str(tmp_path / "empty")]


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        (["--scheme", "thema", "--scheme", "udc", "-o", "kept.csv"], 1, "It maps to"),
        (["--within", "physcs", "-o", "kept.csv"], 1, "Did you mean 'physics'"),
        (["-o", "books.json"], 2, "an input too"),
        (["-o", "out.pdf"], 2, ".xlsx"),
        (["-o", "out.xml"], 1, "ONIX, MARC"),
        (["-o", "missing/out.csv"], 1, "missing/out.csv: No such file"),
        (["--corpus", "too"], 2, "or --corpus"),
        (["--column", "Blurb"], 2, "Blurb=description"),
        (["-c", "house", "-o", "kept.csv"], 5, "pressmark serve"),
        (["--url", "localhost"], 1, "not a suite's address"),
    ],
)
def test_a_refusal_names_its_cause_and_loses_nothing(offline, tmp_path, monkeypatch, arguments, code, cause):
    monkeypatch.chdir(tmp_path)
    lines(tmp_path / "books.json", BREAD)
    lines(tmp_path / "kept.csv", "earlier")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert cause in offline("classify", "books.json", *arguments, code=code).stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_closed_pipe_ends_it_quietly(pressmark, sample):
    reading, writing = os.pipe()
    os.close(reading)
    command = [*PRESSMARK, "classify", FEED, "-c", sample.classifier]
    ran = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE, env=pressmark.environment)
    os.close(writing)
    assert (ran.returncode, ran.stderr) == (141, b"")


_FORMATS = st.builds(
    Document,
    title=st.just("A title"),
    description=st.none() | st.sampled_from("abc"),
    toc=st.sampled_from([(), ("x",), ("y",)]),
    language=st.sampled_from([None, "en", "de"]),
    metadata=st.fixed_dictionaries({"work": st.lists(st.sampled_from("uvw"), max_size=2)}),
)


@given(st.lists(_FORMATS, max_size=8))
def test_formats_share_evidence_in_the_spool_as_in_memory(books):
    with temporary_spool() as spool:
        for book in books:
            spool.add_book(book)
        spooled = [(book.description, book.toc) for _, _, book in spool.books()]
    assert spooled == [(book.description, book.toc) for book in with_shared_evidence(books)]
