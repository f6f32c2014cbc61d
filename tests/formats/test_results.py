import csv
import json
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from pressmark.errors import InputError
from pressmark.formats import results
from pressmark.formats.results import disarm_formula, restore_formula, write_table

TEXTS = ["=1+1", "+1", "-1", "@A1", " =A1", "{=A1}", "9789999990011", "004", "http://example.org", "<r>&</r>"]


def sheets(path):
    with path.open("rb") as file:
        workbook = CalamineWorkbook.from_filelike(file)
    return [
        workbook.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in workbook.sheet_names
    ]


def test_csv_disarms_text_and_leaves_numbers(tmp_path):
    write_table(
        ["=a", "b"], iter([["=1+1", -0.5], ["\tγ,\n", None], ["-", float("nan")]]), tmp_path / "t", "csv"
    )
    with (tmp_path / "t").open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file)) == [["'=a", "b"], ["'=1+1", "-0.5"], ["'\tγ,\n", ""], ["'-", ""]]


def test_xlsx_keeps_text_as_it_is_and_has_no_formula(tmp_path):
    write_table(["text", "score"], ([text, -0.5] for text in TEXTS), tmp_path / "t", "xlsx")
    assert sheets(tmp_path / "t") == [[["text", "score"], *([text, -0.5] for text in TEXTS)]]
    with zipfile.ZipFile(tmp_path / "t") as archive:
        assert b"<f>" not in archive.read("xl/worksheets/sheet1.xml")


def test_json(tmp_path):
    write_table(["a", "b"], [["=é", float("inf")], [1, True]], tmp_path / "t", "json")
    assert json.loads((tmp_path / "t").read_bytes()) == [{"a": "=é", "b": None}, {"a": 1, "b": True}]
    write_table(["a"], [], tmp_path / "t", "json")
    assert json.loads((tmp_path / "t").read_bytes()) == []


def test_rows_past_a_sheet_go_on_in_the_next(tmp_path, monkeypatch):
    monkeypatch.setattr(results, "MAX_SHEET_ROWS", 3)
    write_table(["n"], [[1], [2], [3]], tmp_path / "t", "xlsx")
    assert sheets(tmp_path / "t") == [[["n"], [1], [2]], [["n"], [3]]]


@pytest.mark.parametrize(
    ("header", "cell", "format", "message"),
    [(1, 40_000, "xlsx", "Row 2.*Export as CSV"), (20_000, 1, "xlsx", "columns"), (1, 1, "pdf", "'pdf'")],
)
def test_nothing_is_cut_off_silently(tmp_path, header, cell, format, message):
    with pytest.raises(InputError, match=message):
        write_table(["a"] * header, [["x" * cell]], tmp_path / "t", format)


@given(st.text("'=+-@ \ta"))
def test_disarming_can_be_undone(text):
    assert not disarm_formula(text).lstrip().startswith(tuple("=+-@"))
    assert restore_formula(disarm_formula(text)) == text
