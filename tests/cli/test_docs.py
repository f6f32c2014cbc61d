"""docs/command-line.md and the guide's drop folder, run as they are written."""

import csv
import os
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import onixcheck
from lxml import etree

from pressmark_cli.terminal.exits import Exit
from tests.harness.suite import EXAMPLES, REPOSITORY

PAGE = (REPOSITORY / "docs" / "command-line.md").read_text()


def blocks(language, page=PAGE):
    return "".join(re.findall(rf"^```{language}\n(.*?)^```", page, re.DOTALL | re.MULTILINE))


def run(command, pressmark, folder):
    (folder / "examples").symlink_to(EXAMPLES)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    ran = subprocess.run(
        command, cwd=folder, env={**pressmark.environment, "PATH": path}, capture_output=True, text=True
    )
    assert ran.returncode == 0, ran.stderr
    return ran.stdout


def test_every_command(pressmark, tmp_path):
    printed = run(["bash", "-euxo", "pipefail", "-c", blocks("sh")], pressmark, tmp_path)
    (tmp_path / "printed.txt").write_text(printed)
    assert "from house@1, the model house@1, the encoder " in printed
    assert ", the example labels of 72 books." in printed
    assert "shelves@1 against the example labels of backlist" in printed
    assert "Deleted topics@1." in printed
    assert "\x1b" not in printed
    for name in ("enriched.xml", "reviewed.xml"):
        assert onixcheck.validate(str(tmp_path / name)) == []
        assert 'sourcename="Pressmark"' in (tmp_path / name).read_text()
    with (tmp_path / "backlist.csv").open(encoding="utf-8-sig") as file:
        first, *others = csv.DictReader(file)
    assert (first["title"], first["pressmark_code"], len(others)) == (
        "Mountains That Breathe",
        "volcanoes",
        71,
    )


def test_the_guide_takes_an_ebook_and_its_bare_record_to_a_retailers_record(offline, tmp_path):
    section = (REPOSITORY / "docs" / "guide.md").read_text().partition("\n## A feed")[0]
    run(["bash", "-euc", blocks("sh", section)], offline, tmp_path)
    record = tmp_path / "drop" / "out" / "long-table.xml"
    assert onixcheck.validate(str(record)) == []
    codes = defaultdict(list)
    for subject in etree.parse(record).iterfind(".//{*}Subject"):
        codes[subject.findtext("{*}SubjectSchemeIdentifier")].append(subject.findtext("{*}SubjectCode"))
    assert (codes["10"][0][:3], codes["93"][0][:2], codes["94"]) == ("CKB", "WB", ["1DST"])
    tree = etree.parse(record)
    assert tree.findtext(".//{*}AudienceCodeValue") == "01"
    keywords = tree.findtext(".//{*}Subject[{*}SubjectSchemeIdentifier='20']/{*}SubjectHeadingText")
    assert "olive oil" in keywords.split("; ")


def test_the_python_example(pressmark, tmp_path):
    printed = run([sys.executable, "-c", blocks("python")], pressmark, tmp_path)
    assert printed.startswith("72 imported\nscheme@1 Volcanoes\n404 ")
    assert len((tmp_path / "results.jsonl").read_text().splitlines()) == 72


def test_every_exit_code_is_documented():
    assert set(map(int, re.findall(r"^\| (\d+) \|", PAGE, re.MULTILINE))) == {0, 2, *Exit}
