from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pressmark.document import Document
from pressmark.text import pieces
from pressmark.text.analyser import Analyser
from pressmark.text.function_words import STOP_WORDS
from pressmark.text.keys import TermTable, keys_of
from pressmark.text.languages import LANGUAGES
from pressmark.text.scanning import scan, scan_in_batches
from pressmark.text.words import WORD
from tests.text.strategies import WORDS, books, corpora

ENGLISH = Analyser()
languages = st.sampled_from(["en", "de", "fr", "el", "tr"])


@settings(max_examples=200)
@given(books, languages, st.booleans())
def test_a_scan_gives_the_analysers_terms_with_their_keys_and_places(book, language, biwords):
    analyser = Analyser(language, biwords)
    tokens, terms = scan(book, analyser), analyser.document_terms(book)
    assert tokens.terms() == terms
    assert tokens.keys.tolist() == keys_of(terms).tolist()
    for token, term in enumerate(terms):
        passage, start, end = tokens.where(token)
        assert term in analyser.terms(passage.text[start:end], "label")


@given(corpora)
def test_the_books_beside_it_change_nothing(some):
    together = [each for batch in scan_in_batches([Document(), *some] * 12, ENGLISH) for each in batch]
    assert [book for book, _ in together] == [Document(), *some] * 12
    for book, tokens in together[-len(some) - 1 :]:
        assert tokens.places.tolist() == scan(book, ENGLISH).places.tolist()


def test_every_kind_of_space_parts_words_and_no_other_character_does():
    spaces = [chr(code) for code in range(0x110000) if chr(code).isspace()]
    book = Document(description="".join(f"salt{each}lake, " for each in [*spaces, "\u200b", "\0", "\ud800"]))
    assert scan(book, ENGLISH).terms() == ENGLISH.document_terms(book)
    assert scan(book, ENGLISH).terms().count("salt lake") == len(spaces)


@pytest.mark.parametrize("unit", ["a", "ab-", "(ab", "ab,", "a.", ",", "\u00ad ", "\u0301", "ab'", "漢"])
def test_the_densest_texts_fit_the_kernels_arrays(unit):
    book = Document(title=unit, toc=(unit, unit * 2), description=unit * 5000)
    assert scan(book, ENGLISH).terms() == ENGLISH.document_terms(book)


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_short_way_for_ordinary_words_agrees_with_the_long_one(language):
    lexicon = Analyser(language).lexicon
    words = [*WORDS.split(), *STOP_WORDS.get(language, "").split(), "xxxix", "xs", "Irmak", "ies", "a" * 65]
    words += [word.upper() for word in words]
    short = {word: stem for word, stem in zip(words, lexicon.ordinary_stems(words), strict=True) if stem}
    assert {word: (WORD, stem) for word, stem in short.items()} == {
        word: lexicon.read(word) for word in short
    }
    assert "lakes" in short or language == "tr"


def test_a_full_table_gives_way_while_threads_still_read_it(monkeypatch):
    monkeypatch.setattr(pieces, "SHARED_PIECES", 300)
    pieces.piece_table.cache_clear()
    some = [Document(title=" ".join(f"w{book}x{n} lakes" for n in range(40))) for book in range(200)]
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda book: scan(book, ENGLISH), some))
    assert [each.terms() for each in found] == list(map(ENGLISH.document_terms, some))
    assert max(len(each.table.stems) for each in found) < 300 + 4 * 41


def test_a_table_finds_each_term_and_no_other():
    terms = [f"a{n}" for n in range(3000)] + [f"a{n} a{n + 1}" for n in range(3000)]
    table = TermTable(terms)
    assert table.find(keys_of(terms)).tolist() == list(range(6000))
    assert set(table.find(keys_of([f"a{n + 1} a{n}" for n in range(3000)] + ["a", ""])).tolist()) == {-1}
    assert table.known(keys_of(["b", "a7", "a0 a1", "a7"])).tolist() == [7, 3000, 7]
    assert TermTable([]).find(keys_of(["a"])).tolist() == [-1]
