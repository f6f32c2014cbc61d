import json
from dataclasses import replace
from statistics import mean

import numpy as np
import pytest

from pressmark.document import Document
from pressmark.errors import InputError
from pressmark.keywords.discovery import discover, drift
from pressmark.keywords.metrics import METRICS, likelihood
from pressmark.keywords.rounds import METRIC_NAMES, Discovery, DiscoveryOptions, queries_from_picks
from tests.keywords.catalogue import THEMES, Catalogue, invented_books, invented_library, real_books

VOLCANIC = set(THEMES["volcanoes"].split())
FIELDS = {
    "chemistry": "che",
    "architecture": "arc",
    "law": "jur",
    "education": "pae",
    "religion": "rel",
    "linguistics": "lin",
    "economics": "oek",
    "physics": "phy",
}
"""A word for a field, and the librarians' code for it."""
UNNAMED = {f"volcanoes-{number}" for number in range(15, 40)}


@pytest.fixture(scope="module")
def library():
    return Catalogue(invented_library())


@pytest.fixture(scope="module")
def found(library):
    return library.discover("title:volcanoes")


def terms(keywords):
    return [keyword.term for keyword in keywords]


def test_the_likelihood_is_the_papers():
    scores = likelihood(np.array([10.0, 6, 6, 0]), np.array([0.0, 2, 100, 150]), 10, 200)
    assert scores == pytest.approx([-7.7012, -28.8678, -45.9253, -34.1741], abs=1e-4)


def test_the_books_that_the_query_missed_are_the_targets(found):
    assert (found.status, found.reference_size, found.search_size) == ("ok", 15, 185)
    assert set(found.target_ids) == UNNAMED
    assert set(terms(found.target_keywords)) == VOLCANIC
    assert VOLCANIC.isdisjoint(terms(found.nontarget_keywords))
    assert "volcanoes" in terms(found.reference_keywords[:2])


def test_counts_and_examples_are_those_of_the_quoted_keyword(library, found):
    reference, targets = library.find("title:volcanoes"), set(found.target_ids)
    others = set(library.bags.ids) - reference - targets
    lists = (found.reference_keywords, found.target_keywords, found.nontarget_keywords)
    for keywords, own in zip(lists, (reference, targets, others), strict=True):
        assert [each.score for each in keywords] == sorted((each.score for each in keywords), reverse=True)
        for each in keywords:
            holders = library.find(f'"{each.term}"')
            counted = [each.documents, each.reference, each.target, each.nontarget]
            assert counted == [len(holders & books) for books in (holders, reference, targets, others)]
            assert set() < set(each.examples) <= holders & own


@pytest.mark.parametrize("metric", METRICS)
def test_every_metric_puts_the_theme_first(library, metric):
    assert metric in METRIC_NAMES
    assert set(terms(library.discover("title:volcanoes", metric=metric, limit=8).target_keywords)) == VOLCANIC


def test_a_round_is_repeatable_and_can_be_saved(library, found):
    assert library.discover("title:volcanoes") == found
    assert Discovery.from_json(json.loads(json.dumps(found.to_json()))) == found


def test_a_search_set_bounds_the_targets(library):
    within = library.find("lava OR flour OR keel")
    assert set(library.discover("title:volcanoes", within).target_ids) == UNNAMED & within


def test_picks_become_the_next_round(library):
    picked, _ = queries_from_picks(["lava", "magma", "lava"], ["tools"], "title:volcanoes")
    assert library.find(picked) == (library.find("lava") | library.find("magma")) - library.find("tools")
    _, onwards = queries_from_picks(["lava"], ["tools"], "title:volcanoes")
    assert library.find(onwards) == library.find("title:volcanoes") | library.find("lava NOT tools")
    assert set(library.discover(onwards).target_ids) == UNNAMED - library.find(onwards)
    for narrowed in queries_from_picks([], ["tools"], "lava OR flour"):
        assert library.find(narrowed) == library.find("lava OR flour") - library.find("tools")
    with pytest.raises(InputError, match="at least one"):
        queries_from_picks([], [], "lava")


def test_drift_shows_the_words_of_the_books_added_since(library, found):
    added = invented_books("volcanoes", 20, prefix="new", extra=("drones",))
    added += invented_books("chess", 40, prefix="new", extra=("engines",))
    grown = Catalogue(library.books + added)
    changes = drift(grown.bags, found, grown.discover("title:volcanoes", added=[book.id for book in added]))
    assert terms(changes.entered) == ["drones"]
    assert set(changes.new_target_ids) <= {book.id for book in added[:20]}
    assert len(changes.new_target_ids) >= 18
    assert drift(library.bags, found, found).to_json() == {"entered": [], "left": [], "new_target_ids": []}


def test_a_run_without_targets_says_nothing_of_what_has_left(library, found):
    later = library.discover("title:volcanoes", added=[])
    assert "No document has been added" in later.explanation
    assert drift(library.bags, found, later).left == ()


def test_two_added_books_are_judged_but_make_no_trend(library, found):
    later = library.discover("title:volcanoes", added=["volcanoes-30", "chess-30"])
    assert (later.search_size, later.target_ids) == (2, ("volcanoes-30",))
    changes = drift(library.bags, found, later)
    assert changes.entered == changes.left == ()


def test_drift_shows_the_words_that_new_books_have_dropped(library, found):
    added = invented_books("volcanoes", 20, prefix="new") + invented_books("chess", 20, prefix="new")
    added = [replace(book, toc=tuple(entry for entry in book.toc if entry != "lava")) for book in added]
    grown = Catalogue(library.books + added)
    later = grown.discover("title:volcanoes", added=[book.id for book in added])
    assert terms(drift(grown.bags, found, later).left) == ["lava"]


def test_empty_sets_are_explained(library):
    outcomes = {
        "empty_reference": library.discover("unseen"),
        "empty_search": library.discover("book"),
        "empty_target": library.discover(" OR ".join(["volcanoes", *VOLCANIC])),
    }
    for status, outcome in outcomes.items():
        assert (outcome.status, outcome.target_keywords) == (status, ())
        assert outcome.explanation


def test_a_reference_set_that_is_about_nothing_has_no_targets(library):
    assert discover(library.bags, library.bags.ids[::3]).status == "empty_target"


@pytest.mark.parametrize("references", [1, 2, 5])
@pytest.mark.parametrize("others", [1, 2, 7])
@pytest.mark.parametrize("toc", [(), ("lava",), ("lava", "magma flows")])
def test_tiny_corpora_get_an_answer(references, others, toc):
    titles = ["volcanoes"] * references + ["the"] * others
    books = [Document(id=str(n), title=title, toc=toc[: n + 1]) for n, title in enumerate(titles)]
    outcome = Catalogue(books).discover("volcanoes")
    assert (outcome.reference_size, outcome.search_size) == (references, others)
    assert (outcome.status == "ok") == (outcome.explanation is None)
    json.dumps(outcome.to_json(), allow_nan=False)


@pytest.mark.parametrize(
    "option", [{"metric": "x"}, {"limit": 0}, {"min_votes": 4}, {"min_precision": np.nan}]
)
def test_bad_options_are_named(option):
    with pytest.raises(InputError) as caught:
        DiscoveryOptions(**option)
    assert caught.value.field in option


def test_ten_keywords_find_a_fields_real_books(shared_data):
    """Run with -s to see the figures."""
    books = real_books(shared_data, "en-train")
    catalogue = Catalogue([Document(id=b.id, title=b.title, subtitle=b.subtitle, toc=b.toc) for b in books])
    scores = {}
    for word, field in FIELDS.items():
        reference = catalogue.find(f"title:{word}")
        keywords = catalogue.discover(f"title:{word}").target_keywords[:10]
        holders = [catalogue.find(f'"{keyword.term}"') for keyword in keywords]
        assert [len(ids) for ids in holders] == [keyword.documents for keyword in keywords]
        hits = set().union(*holders) - reference
        right = {book.id for book in books if field in book.subjects.get("domain", ())} - reference
        scores[word] = round(2 * len(hits & right) / (len(hits) + len(right)), 2)
    print(scores, "mean", round(mean(scores.values()), 3))
    assert mean(scores.values()) >= 0.36
