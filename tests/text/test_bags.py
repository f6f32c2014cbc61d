from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pressmark.document import Document
from pressmark.errors import InputError
from pressmark.text import tokens
from pressmark.text.analyser import Analyser
from pressmark.text.bags import Bags, count_terms
from tests.text.strategies import corpora

ENGLISH = Analyser()


def titled(*titles):
    return [Document(id=f"b{number}", title=title) for number, title in enumerate(titles)]


def contents(bags):
    return [[bags.dictionary.terms[word] for word in bag] for bag in np.split(bags.words, bags.offsets[1:-1])]


@given(corpora, st.sampled_from(["en", "fr", "de", "el"]), st.booleans(), st.integers(1, 2))
def test_bags_hold_what_the_analyser_gives_book_by_book(books, language, biwords, least):
    analyser = Analyser(language, biwords)
    expected = [analyser.document_terms(book) for book in books]
    holders = Counter(term for terms in expected for term in set(terms))
    bags = count_terms(iter(books), analyser, min_documents=least)
    assert contents(bags) == [[term for term in terms if holders[term] >= least] for terms in expected]
    counts = [holders[term] for term in bags.dictionary.terms]
    assert counts == sorted(counts, reverse=True)
    in_titles = [sum(holders[term] >= least for term in analyser.terms(b.title, "title")) for b in books]
    assert bags.title_lengths.tolist() == in_titles


@pytest.mark.parametrize("threads", [1, 3])
@given(books=corpora)
def test_the_size_of_blocks_and_the_number_of_threads_change_nothing(threads, books):
    whole = count_terms(books, ENGLISH)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tokens, "BLOCK_CHARACTERS", 40)
        cut = count_terms(books, ENGLISH, threads=threads)
    assert (contents(cut), cut.dictionary.written) == (contents(whole), whole.dictionary.written)


def test_terms_are_shown_as_people_write_them():
    bags = count_terms(
        titled("Theories of Mind", "theories of mind", "Theories of Mind", "X-rays; DNA"), ENGLISH
    )
    written = dict(zip(bags.dictionary.terms, bags.dictionary.written, strict=True))
    assert [written[term] for term in ("theori mind", "x ray", "dna")] == [
        "theories of mind",
        "X-rays",
        "DNA",
    ]


def test_books_without_terms_keep_their_places():
    bags = count_terms(titled("", "salt", "of the", "lake"), ENGLISH)
    assert (bags.ids, contents(bags)) == (["b0", "b1", "b2", "b3"], [[], ["salt"], [], ["lake"]])
    assert len(count_terms([], ENGLISH)) == len(count_terms(titled("the"), ENGLISH).dictionary) == 0


def test_the_dictionary_can_be_capped_or_given():
    books = titled("salt lake", "salt rock", "salt lake")
    assert count_terms(books, ENGLISH, max_terms=2).dictionary.terms == ["salt", "lake"]
    assert contents(count_terms(books, ENGLISH, keep={"salt rock", "unseen"})) == [[], ["salt rock"], []]
    with pytest.raises(InputError, match="at least 1"):
        count_terms(books, ENGLISH, min_documents=0)


def test_bags_survive_as_an_artefact():
    bags = count_terms(titled("Salt Lakes", "rock"), ENGLISH)
    again = Bags.from_artefact(bags.to_artefact())
    assert (again.ids, contents(again)) == (bags.ids, contents(bags))
    assert again.dictionary.written == bags.dictionary.written
    assert again.title_lengths.tolist() == [3, 1]
    assert again.dictionary.encode(["rock", "unseen"]).tolist() == [bags.dictionary.terms.index("rock")]
