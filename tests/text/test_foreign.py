import pytest

from pressmark.document import Document
from pressmark.text.foreign import foreign_language
from tests.keywords.catalogue import real_books


@pytest.mark.parametrize(
    ("title", "stated", "expected", "found"),
    [
        ("Die Geschichte der Stadt und ihrer Bürger", None, "en", "de"),
        ("Die Geschichte der Stadt und ihrer Bürger", "eng", "en", "de"),
        ("Les volcans dans leur histoire", None, "en", "fr"),
        ("The history of the town and its people", None, "de", "en"),
        ("Γραμμική άλγεβρα", None, "en", "el"),
        ("火山の歴史", None, "en", "ja"),
        ("Algebra", "ger", "en", "de"),
        ("Algebra", "ger; eng", "en", None),
        ("Algebra", "und", "en", None),
        ("Γραμμική άλγεβρα", None, "el", None),
        ("Ludwig van Beethoven", None, "en", None),
        ("De rerum natura", None, "en", None),
        ("Die casting", None, "en", None),
        ("α-helices and β-sheets", None, "en", None),
        ("", None, "en", None),
    ],
)
def test_a_book_in_another_language(title, stated, expected, found):
    assert foreign_language(Document(title=title, language=stated), expected) == found


def test_real_books_are_told_apart_by_their_text(shared_data):
    def share_flagged(name):
        books = [Document(title=b.title, toc=b.toc) for b in real_books(shared_data, name)]
        return sum(foreign_language(book, "en") is not None for book in books) / len(books)

    english, german = share_flagged("en-dev"), share_flagged("de-dev")
    print(f"flagged as not English: {english:.2%} of English books, {german:.1%} of German ones")
    assert english < 0.01
    assert german > 0.8
