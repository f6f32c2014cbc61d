import pytest
import xlsxwriter

from pressmark.formats.vocabularies import read_vocabulary


@pytest.fixture
def saved(tmp_path):
    """Saves text, bytes, or {sheet: rows} as a workbook, under a name that does not give the format away."""

    def save(content):
        path = tmp_path / "upload"
        if isinstance(content, dict):
            with xlsxwriter.Workbook(path) as workbook:
                for name, rows in content.items():
                    sheet = workbook.add_worksheet(name)
                    for number, row in enumerate(rows):
                        sheet.write_row(number, 0, row)
        else:
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def read(saved):
    """The subjects of a file by id, with the vocabulary and the warnings as attributes."""

    class Read(dict):
        def __init__(self, content, **options):
            self.vocabulary, self.warnings = read_vocabulary(saved(content), **options)
            super().__init__((subject.id, subject) for subject in self.vocabulary.subjects)
            self.tree = [(subject.id, *subject.parents, subject.label) for subject in self.values()]

    return Read
