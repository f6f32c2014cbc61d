import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pressmark.document import Document
from pressmark.text import foreign
from pressmark.text.foreign import foreign_language, language_of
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


WORDS = "the The of und der DIE la les και της İn rock -the the-end _of 3 漢字 ηφαίστεια история и’"


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from(WORDS.split()), max_size=8).map(" ".join),
    st.sampled_from(["en", "de", "el", "cs"]),
)
def test_the_quick_look_changes_no_verdict(title, expected):
    found = foreign_language(Document(title=title), expected)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(foreign, "_is_plainly_native", lambda *_: False)
        assert foreign_language(Document(title=title), expected) == found


@pytest.mark.parametrize(
    ("title", "stated", "found"),
    [
        ("Die Geschichte der Stadt und ihrer Bürger", None, "de"),
        ("Die Geschichte der Stadt und ihrer Bürger", "eng", "de"),
        ("The history of the town and its people", "und", "en"),
        ("Les volcans dans leur histoire", None, "fr"),
        ("Γραμμική άλγεβρα", None, "el"),
        ("Algebra", "ger; eng", "de"),
        ("Algebra", None, None),
        ("Ludwig van Beethoven", None, None),
        ("The town and its people: Geschichte einer Stadt und ihrer Bürger", None, None),
        ("", None, None),
    ],
)
def test_a_books_language_is_stated_or_clearly_shown(title, stated, found):
    assert language_of(Document(title=title, language=stated)) == found
