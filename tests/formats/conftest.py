import pytest

from pressmark.formats.books import read_books
from pressmark.formats.records import Record


@pytest.fixture(scope="session")
def upload(tmp_path_factory):
    """Saves text or bytes under a name that does not give the format away."""
    path = tmp_path_factory.mktemp("books") / "upload"

    def save(content):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture(scope="session")
def items(upload):
    return lambda content, **options: list(read_books(upload(content), **options))


@pytest.fixture(scope="session")
def books(items):
    """The documents of a file that must have nothing wrong with it."""

    def read(content, **options):
        found = items(content, **options)
        assert [each for each in found if not isinstance(each, Record)] == []
        return [each.document for each in found]

    return read


@pytest.fixture(scope="session")
def book(books):
    def read(content, **options):
        [document] = books(content, **options)
        return document

    return read
