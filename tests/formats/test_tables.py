import csv
import datetime
import io

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from pressmark.errors import InputError
from pressmark.formats import workbooks
from pressmark.formats.tables import find_header, read_tables
from tests.formats.builders import zipped


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("tables") / "file"


def rows_of(path, text=None):
    if text is not None:
        path.write_bytes(text.encode())
    return [row for table in read_tables(path) for row in table.rows]


def save_cells(path, cells):
    with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd"}) as workbook:
        sheet = workbook.add_worksheet()
        for place, value in cells.items():
            sheet.write(place, value)
        hidden = workbook.add_worksheet()
        hidden.write("A1", "hidden")
        hidden.hide()


cells = st.text('ab,;|" \n', min_size=1, max_size=8).map(str.strip).filter(bool)


@given(st.lists(st.lists(cells, min_size=3, max_size=3), max_size=5), st.sampled_from(",;\t|"))
def test_what_a_spreadsheet_writes_is_read_back(path, rows, separator):
    rows = [["id", "label", "terms"], *rows]
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    assert [row.cells for row in rows_of(path, text.getvalue())] == rows


def test_rows_know_their_lines(path):
    rows = rows_of(path, 'sep=;\r\nTitle, 2026\r\n\r\na;b\r\n"x\r\ny"; z ;;\r\n1;2')
    assert [(row.line, row.cells) for row in rows] == [
        (2, ["Title, 2026"]),
        (4, ["a", "b"]),
        (5, ["x\ny", "z"]),
        (7, ["1", "2"]),
    ]
    rest = iter(rows)
    assert find_header(rest, lambda cells: "a" in cells).line == 4
    assert next(rest).line == 5


def test_a_stray_quote_spoils_one_row(path):
    rows = rows_of(path, 'a,b\n1,"open\n2,fine\n3,"also, fine"\n')
    assert [row.line for row in rows if row.problem] == [2]
    assert [row.cells for row in rows[2:]] == [["2", "fine"], ["3", "also, fine"]]


def test_workbook_cells_keep_their_places_and_read_as_they_look(path):
    save_cells(path, {"B3": 9789999990011, "C3": 0.1 + 0.2, "D3": True, "B5": datetime.date(2026, 1, 2)})
    assert [(row.line, [cell for cell in row.cells if cell]) for row in rows_of(path)] == [
        (3, ["9789999990011", "0.3", "true"]),
        (5, ["2026-01-02"]),
    ]


def test_a_stray_cell_far_out_is_refused_before_memory_is_set_aside(path):
    save_cells(path, {"A1": "id", "AF1000000": "stray"})
    with pytest.raises(InputError, match="row 1,000,000 and column AF"):
        rows_of(path)


def test_a_workbook_that_is_cut_short_or_too_large(path, monkeypatch):
    save_cells(path, {"A1": "id"})
    monkeypatch.setattr(workbooks, "MAX_UNPACKED_BYTES", 100)
    with pytest.raises(InputError, match="unpacks to more than"):
        rows_of(path)
    path.write_bytes(path.read_bytes()[:2000])
    with pytest.raises(InputError, match="cut short"):
        rows_of(path)


@pytest.mark.parametrize("filled", [True, False])
def test_a_stray_cell_in_ods_is_refused_and_empty_ones_are_not(path, filled):
    def row(*cells, repeats=1):
        return f'<table:table-row table:number-rows-repeated="{repeats}">{"".join(cells)}</table:table-row>'

    cell = '<table:table-cell office:value-type="string"><text:p>id</text:p></table:table-cell>'
    gap = '<table:table-cell table:number-columns-repeated="999"/>'
    rows = row(cell, gap) + row(gap, repeats=1_048_000) + row(gap, cell) * filled
    sheet = f'<office:spreadsheet><table:table table:name="A">{rows}</table:table></office:spreadsheet>'
    files = {"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "META-INF/manifest.xml": "<m/>"}
    path.write_bytes(zipped({**files, "content.xml": sheet}))
    if filled:
        with pytest.raises(InputError, match="row 1,048,002 and column ALL"):
            rows_of(path)
    else:
        assert [each.cells for each in rows_of(path)] == [["id"]]
