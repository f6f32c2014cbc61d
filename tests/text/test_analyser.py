import json
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pressmark.document import Document
from pressmark.errors import InputError
from pressmark.text.analyser import RULES, Analyser
from pressmark.text.languages import LANGUAGES, language_code
from pressmark.text.words import Memo
from tests.text.strategies import texts

ENGLISH = Analyser()


def label(text, language="en"):
    return Analyser(language).terms(text, "label")


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("Neural networks", ["neural", "network", "neural network"]),
        ("philosophy of the mind", ["philosophi", "mind", "philosophi mind"]),
        ("cats and dogs", ["cat", "dog"]),
        ("cats, dogs", ["cat", "dog"]),
        ("cats\ndogs", ["cat", "dog"]),
        ("vitamin D", ["vitamin", "vitamin d"]),
        ("about X-rays", ["ray", "x ray"]),
        ("Industry 4.0", ["industri", "industri 4.0"]),
        ("computer; state; research", ["comput", "state", "research"]),
        ("the of and 12 ...", []),
        ("", []),
    ],
)
def test_words_and_biwords(text, terms):
    assert ENGLISH.terms(text) == terms


@pytest.mark.parametrize("name", ["AI", "C++", "C#", ".NET", "R", "IT", "3D", "R&D"])
def test_short_names_are_terms_in_labels_and_in_contents(name):
    assert label(name) == [name.lower()]
    assert name.lower() in ENGLISH.terms(f"2. Working with {name} today", "toc")


def test_initials_and_shouted_stop_words_are_no_names():
    assert "c" not in ENGLISH.terms("essays for C. Darwin")
    assert ENGLISH.terms("HOW IT WORKS", "title") == ["work"]


@pytest.mark.parametrize(
    ("language", "one", "other"),
    [
        ("el", "Γραμμική άλγεβρα", "ΓΡΑΜΜΙΚΗ ΑΛΓΕΒΡΑ"),
        ("en", "Γραμμική", "ΓΡΑΜΜΙΚΗ"),
        ("fr", "géologie", "ge\u0301ologie"),
        ("fr", "l’économie", "L'ÉCONOMIE"),
        ("fr", "géologie", "GEOLOGIE"),
        ("de", "Straße", "STRASSE"),
        ("de", "Bücher", "Buch"),
        ("es", "revolución", "REVOLUCION"),
        ("tr", "ışık", "IŞIK"),
        ("en", "Schrödinger's", "Schrodinger"),
        ("en", "ﬁnance", "finance"),
        ("en", "eco\u00adnomics", "economics"),
        ("en", "ＤＡＴＡ", "data"),
        ("en", "machine‑learning", "machine\u00a0learning"),
        ("en", "U.S. history", "US history"),
    ],
)
def test_spellings_that_readers_take_for_one(language, one, other):
    assert label(one, language) == label(other, language) != []


@pytest.mark.parametrize(
    ("language", "words"),
    [("de", "und für die"), ("fr", "dans les"), ("es", "para los"), ("el", "ΚΑΙ από την")],
)
def test_stop_words(language, words):
    assert label(words, language) == []


@pytest.mark.parametrize(
    ("language", "entry", "meant"),
    [
        ("en", "Chapter 12: Volcanoes ..... 233", "Volcanoes"),
        ("en", "PART TWO - Volcanoes", "Volcanoes"),
        ("en", "3.2.1 Volcanoes 45", "Volcanoes"),
        ("en", "IV. Volcanoes (p. 12)", "Volcanoes"),
        ("en", "Volcanoes of Iceland / Ann Baker and J. Cook", "Volcanoes of Iceland"),
        ("en", "Client / Server Computing", "Client / Server Computing"),
        ("en", "Index theory", "Index theory"),
        ("en", "Part of speech", "Part of speech"),
        ("en", "The revolution of 1848", "The revolution of 1848"),
        ("en", "3D printing", "3D printing"),
        ("en", "Half-title", ""),
        ("en", "Cover", ""),
        ("en", "Preface to the second edition", ""),
        ("en", "Notes and references 301", ""),
        ("de", "Kapitel 3 Vulkane", "Vulkane"),
        ("de", "Literaturverzeichnis", ""),
        ("fr", "Table des matières", ""),
        ("es", "Capítulo 2. Volcanes", "Volcanes"),
        ("el", "ΚΕΦΑΛΑΙΟ 1 Ηφαίστεια", "Ηφαίστεια"),
        ("el", "ΒΙΒΛΙΟΓΡΑΦΙΑ", ""),
    ],
)
def test_the_noise_of_contents_pages(language, entry, meant):
    analyser = Analyser(language)
    assert analyser.terms(entry, "toc") == analyser.terms(entry, "text") == label(meant, language)


def test_a_title_is_never_noise():
    assert ENGLISH.terms("Cover", "title") == ["cover"]


def test_no_biword_crosses_an_entry_and_labels_are_not_text():
    book = Document(title="Rock", toc=("Salt", "Lake"), subjects={"own": ("geology",)})
    assert ENGLISH.document_terms(book) == ["rock", "salt", "lake"]


@given(texts, st.sampled_from(["en", "de", "fr", "el"]), st.sampled_from(["title", "toc"]))
def test_composed_and_decomposed_text_give_the_same_terms(text, language, field):
    composed, decomposed = (unicodedata.normalize(form, text) for form in ("NFC", "NFD"))
    assert Analyser(language).terms(composed, field) == Analyser(language).terms(decomposed, field)


@given(texts)
def test_without_biwords_the_words_are_the_same(text):
    assert Analyser(biwords=False).terms(text) == [term for term in ENGLISH.terms(text) if " " not in term]


@pytest.mark.parametrize("unit", ["a", "a.", "1.", "1 ", ". ", "a-", "a\u0301", "a'", " / Ann Baker"])
def test_a_long_run_of_one_pattern_gives_only_short_terms(unit):
    assert all(len(term) < 200 for term in ENGLISH.terms(unit * 30_000 + "1x"))


def test_every_language_has_its_stemmer():
    assert all(Analyser(code).terms("Volcano") for code in LANGUAGES)


def test_language_names():
    assert {language_code(name) for name in ("de", "ger", "de-AT", "German", "Deutsch")} == {"de"}
    with pytest.raises(InputError, match="'klingon' is not supported"):
        Analyser("klingon")


def test_a_stored_analyser_keeps_its_own_word_lists():
    stored = json.loads(json.dumps(ENGLISH.to_json()))
    assert Analyser.from_json(stored).terms("salt lake") == ENGLISH.terms("salt lake")
    stored["stop_words"].append("salt")
    assert Analyser.from_json(stored).terms("salt lake") == ["lake"]
    with pytest.raises(InputError, match="Upgrade"):
        Analyser.from_json({**stored, "rules": RULES + 1})


def test_threads_share_an_analyser():
    lines = [f"word{number}ing running{number}s" for number in range(2000)]
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(ENGLISH.terms, lines))
    ENGLISH.lexicon.pieces.clear()
    assert found == [ENGLISH.terms(line) for line in lines]


def test_the_cache_is_bounded():
    memo = Memo(str.upper, limit=10)
    assert [memo[f"a{number}"] for number in range(95)][-1] == "A94"
    assert len(memo) <= 10
