import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pressmark.document import Document
from pressmark.errors import InputError
from pressmark.keywords.index import MAX_KEY_LENGTH
from pressmark.keywords.postings import postings_of
from pressmark.keywords.query import MAX_LENGTH, MAX_WORDS, QueryError, parse, quoted
from pressmark.text.analyser import Analyser
from pressmark.text.bags import count_terms
from pressmark.text.words import LINK
from tests.keywords.catalogue import Catalogue
from tests.text.strategies import corpora, texts

BOOKS = [
    Document(id="a", title="Salt lakes", toc=("1. Rock salt", "Index")),
    Document(id="b", title="Rocks", subtitle="A lake of salt"),
    Document(id="c", title="Minerals", toc=("Salt", "Lakes and rivers")),
    Document(id="d", title="Rivers", description="Programming in C++ at the salt lake shore."),
]
SHELF = Catalogue(BOOKS)


@pytest.mark.parametrize(
    ("query", "ids"),
    [
        ("LAKE", "abcd"),
        ("salt rock", "ab"),
        ("salt AND the AND rock", "ab"),
        ('"salt lake"', "ad"),
        ("“salt lake”", "ad"),
        ("salt-lake", "ad"),
        ('"salt lake shore"', "d"),
        ('"lake salt"', "b"),
        ('"lakes and rivers"', "c"),
        ('"lakes rivers"', ""),
        ("title:salt", "ab"),
        ('title:"salt lake"', "a"),
        ("title:(rivers OR minerals)", "cd"),
        ("minerals OR rock AND title:rock", "bc"),
        ("(minerals OR rock) AND title:rock", "b"),
        ("salt NOT rock", "cd"),
        ('NOT "salt lake"', "bc"),
        ("NOT NOT rock", "ab"),
        ("C++", "d"),
        ("index", ""),
    ],
)
def test_queries(query, ids):
    assert SHELF.find(query) == set(ids)


@pytest.mark.parametrize(
    ("query", "position", "cause"),
    [
        ("salt AND", 9, "the query ends"),
        ("OR salt", 1, "OR comes"),
        ("salt (rock", 6, "never closed"),
        ("salt) rock", 5, "closes nothing"),
        ('salt "rock', 6, "never closed"),
        ("salt OR the", 9, "Stop words"),
        ("salt NOT the", 10, "Stop words"),
        ("author:baker", 1, "only field"),
        ("salt -rock", 6, "write NOT"),
        ("salt | rock", 6, "write OR"),
        ("geo*", 1, "no wildcards"),
        ("(" * 100 + "salt" + ")" * 100, 32, "nested deeper"),
        ("ab " * (MAX_WORDS + 1), 3 * MAX_WORDS + 1, "500 words"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_broken_query_is_pointed_at(query, position, cause):
    with pytest.raises(QueryError, match=cause) as caught:
        parse(query, Analyser(), "reference")
    assert (caught.value.position, caught.value.field) == (position, "reference")


@pytest.mark.parametrize(
    ("query", "cause"), [(" ", "empty"), ("a" * (MAX_LENGTH + 1), "longer")], ids=["", "long"]
)
def test_an_empty_or_overlong_query(query, cause):
    with pytest.raises(InputError, match=cause):
        parse(query, Analyser())


@given(
    st.one_of(texts, st.lists(st.sampled_from(["salt", "AND", "OR", "NOT", *'()"', "title:"])).map(" ".join))
)
def test_any_text_is_answered_or_refused_with_a_place_inside_it(query):
    try:
        outcome = SHELF.find(query) <= set("abcd")
    except InputError as error:
        outcome = 1 <= getattr(error, "position", 1) <= len(query) + 1
    assert outcome


_LEAVES = ["rock", "river", '"salt lake"', '"lake of salt"', '"rock salt"', 'title:"salt lake"', "unseen"]
_queries = st.recursive(
    st.sampled_from(_LEAVES).map(lambda leaf: (leaf, SHELF.find(leaf))),
    lambda parts: st.one_of(
        parts.map(lambda a: (f"NOT {a[0]}", set("abcd") - a[1])),
        st.builds(lambda a, b: (f"({a[0]} AND {b[0]})", a[1] & b[1]), parts, parts),
        st.builds(lambda a, b: (f"({a[0]} OR {b[0]})", a[1] | b[1]), parts, parts),
    ),
    max_leaves=8,
)


@settings(max_examples=200)
@given(_queries)
def test_operators_are_set_algebra(pair):
    query, expected = pair
    assert SHELF.find(query) == expected


def test_only_books_in_doubt_are_read():
    shelf = Catalogue(BOOKS)
    shelf.find("salt NOT rock")
    assert shelf.read == []
    shelf.find('rock OR "salt lake" OR "lake salt"')
    assert shelf.read == [2, 3]


@given(texts, st.sampled_from(["en", "fr", "el"]))
def test_the_index_holds_every_word_and_no_other(text, language):
    analyser = Analyser(language)
    pieces = (piece for _, entry in analyser.entries(text, "title") for piece in analyser.pieces(entry))
    stems = {piece.stem for piece in pieces if piece.kind > LINK}
    keys = set(postings_of([Document(title=text)], analyser))
    assert keys == stems | {f"title:{stem}" for stem in stems}
    assert all(len(key) <= MAX_KEY_LENGTH for key in keys)


@settings(max_examples=150)
@given(corpora, st.sampled_from(["en", "fr", "de", "el"]))
def test_a_term_in_quotes_finds_exactly_the_books_that_hold_it(books, language):
    catalogue = Catalogue(books, language)
    bags = count_terms(books, catalogue.analyser)
    owners = np.repeat(np.arange(len(books)), np.diff(bags.offsets))
    for term, written in enumerate(bags.dictionary.written):
        assert catalogue.numbers(f'"{written}"') == set(owners[bags.words == term]), written


def test_quoting_keeps_a_term_from_being_syntax():
    assert SHELF.find(quoted('rock" OR "river')) == set()
