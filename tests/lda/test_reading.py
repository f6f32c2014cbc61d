import json
from dataclasses import asdict

import numpy as np
import pyLDAvis
import pytest
from scipy.spatial.distance import jensenshannon, pdist, squareform
from scipy.stats import rankdata

from pressmark.document import Document
from pressmark.errors import InputError
from pressmark.lda.inspection.overview import overview
from pressmark.lda.inspection.top_terms import LAMBDAS
from pressmark.lda.inspection.topic_map import divergences
from pressmark.lda.reading import salient_terms, term_spread, top_books, top_terms
from pressmark.lda.training import train
from pressmark.text.analyser import Analyser
from pressmark.text.bags import count_terms
from tests.lda.corpora import ANALYSER, bags_of, books_of, likeliest, match, plant, settings_for


@pytest.fixture(scope="module")
def page(wide):
    return overview(*wide)


@pytest.fixture(scope="module")
def theirs(wide):
    model, documents = wide
    phi, theta = model.phi.astype(float), documents.theta().astype(float)
    frequencies = np.bincount(documents.words, minlength=len(model.dictionary))
    arguments = (phi, theta, documents.lengths, model.dictionary.written, frequencies)
    return pyLDAvis.prepare(*arguments, lambda_step=0.2, sort_topics=False, start_index=0, n_jobs=1)


def test_sizes_and_map_agree_with_pyldavis(page, theirs):
    table = theirs.topic_coordinates
    assert [100 * topic.share for topic in page.topics] == pytest.approx(table["Freq"].tolist(), rel=1e-5)
    for axis in "xy":
        ours, other = np.array([getattr(topic, axis) for topic in page.topics]), table[axis].to_numpy()
        assert ours == pytest.approx(other * np.sign(other @ ours), abs=1e-5)
        assert ours[np.abs(ours).argmax()] > 0


@pytest.mark.parametrize("relevance", [0, 0.6, 1])
def test_relevant_terms_agree_with_pyldavis(wide, theirs, relevance):
    for topic in range(wide.model.topics):
        table = theirs.topic_info[theirs.topic_info["Category"] == f"Topic{topic}"].set_index("Term")
        scores = relevance * table["logprob"] + (1 - relevance) * table["loglift"]
        ours = top_terms(wide.model, topic, relevance=relevance)
        assert [term.relevance for term in ours] == pytest.approx(scores.nlargest(30).tolist(), abs=2e-4)
        # Of terms that tie for the last place, either may be listed.
        for term in (term for term in ours if term.relevance > ours[-1].relevance + 1e-4):
            expected = table.loc[term.term, ["Freq", "Total", "loglift"]].tolist()
            assert [term.frequency, term.total_frequency, np.log(term.lift)] == pytest.approx(
                expected, abs=1e-3
            )


def test_salient_terms_and_spreads_agree_with_pyldavis(wide, page, theirs):
    expected = theirs.topic_info[theirs.topic_info["Category"] == "Default"]["Term"].tolist()
    salient = salient_terms(wide.model)
    assert [term.term for term in salient] == expected
    assert [page.terms[place] for place in page.salient] == salient
    for term in salient:
        table = theirs.token_table[theirs.token_table["Term"] == term.term]
        shares = dict(zip(table["Topic"], table["Freq"], strict=True))
        # pyLDAvis rounds to whole tokens.
        assert dict(zip(term.topics, term.shares, strict=True)) == pytest.approx(
            shares, abs=0.51 / term.total_frequency
        )
        assert term.shares == sorted(term.shares, reverse=True)


def test_the_overview_redraws_every_lambda_without_the_model(wide, page):
    for summary in json.loads(json.dumps(asdict(page), allow_nan=False))["topics"][::4]:
        for relevance in LAMBDAS[::3]:
            scores = relevance * np.log(summary["probabilities"]) + (1 - relevance) * np.log(summary["lifts"])
            expected = top_terms(wide.model, summary["topic"], relevance=relevance)
            assert np.sort(scores)[::-1][:30] == pytest.approx([term.relevance for term in expected])
            assert {term.term for term in expected} <= {page.terms[place].term for place in summary["terms"]}


def test_frex_lift_and_saliency_follow_their_formulas(trained):
    model = trained.model
    phi = model.phi.astype(float)
    given_term, overall = phi / phi.sum(axis=0), model.topic_sizes @ phi / model.tokens
    frex = 2 / (300 / rankdata(given_term[2], "max") + 300 / rankdata(phi[2], "max"))
    saliency = overall * (given_term * np.log(given_term.T * model.tokens / model.topic_sizes).T).sum(axis=0)
    for order, scores in [("frex", frex), ("lift", phi[2] / overall)]:
        terms = top_terms(model, 2, order=order, limit=10)
        words = [model.dictionary.index[term.term] for term in terms]
        assert [getattr(term, order) for term in terms] == pytest.approx(np.sort(scores)[::-1][:10], rel=1e-5)
        assert [term.saliency for term in terms] == pytest.approx(saliency[words], rel=1e-4)


def test_coherence_and_exclusivity_follow_their_formulas(wide, page):
    model, documents = wide
    books = [set(words.tolist()) for words in books_of(documents)]

    def share(*words):
        return sum(book.issuperset(words) for book in books) / len(books)

    def npmi(a, b):
        return np.log(share(a, b) / share(a) / share(b)) / -np.log(share(a, b)) if share(a, b) else -1

    for summary in page.topics[:3]:
        top = [model.dictionary.index[term.term] for term in top_terms(model, summary.topic, limit=10)]
        assert summary.coherence == pytest.approx(np.mean([npmi(a, b) for a in top for b in top if a < b]))
        exclusivity = model.phi[summary.topic, top] / model.phi[:, top].sum(axis=0)
        assert summary.exclusivity == pytest.approx(exclusivity.mean(), rel=1e-5)


@pytest.mark.parametrize("estimate", ["mean", "average", "draw"])
def test_divergences_match_scipy(planted, estimate):
    model, documents = train(planted[0], ANALYSER, settings_for(9, 20, estimate=estimate))
    expected = squareform(pdist(model.phi.astype(float), jensenshannon)) ** 2
    assert divergences(model.word_topics) == pytest.approx(expected, abs=1e-6)
    assert len({(topic.x, topic.y) for topic in overview(model, documents).topics}) == 9


def test_top_books_have_the_largest_shares(trained):
    theta, books = trained.documents.theta()[:, 4], top_books(trained.documents, 4, 15)
    assert [book.share for book in books] == pytest.approx(np.sort(theta)[::-1][:15], rel=1e-5)
    assert [book.share for book in books] == pytest.approx(
        [theta[trained.documents.rows[b.id]] for b in books], rel=1e-5
    )


def test_topics_keep_their_numbers_whatever_their_sizes():
    bags, phi, _ = plant(topics=3, books=1_000, alpha=np.array([0.05, 0.35, 0.1]))
    model, documents = likeliest(bags, settings_for(3))
    page = overview(model, documents)
    for topic, planted, share in zip(match(phi, model.phi)[0], phi, (0.1, 0.7, 0.2), strict=True):
        summary, leader = page.topics[topic], model.dictionary.written[planted.argmax()]
        assert (summary.topic, summary.share) == (topic, pytest.approx(share, abs=0.04))
        assert top_terms(model, topic)[0].term == page.terms[summary.terms[0]].term == leader
        assert documents.theta()[documents.rows[top_books(documents, topic)[0].id]].argmax() == topic


@pytest.mark.parametrize("topics", [2, 30])
@pytest.mark.parametrize("books", [[[0, 1], [1, 2], [3], [4, 4], [0], [5, 2]], [[0], [0, 0]]])
def test_tiny_models_have_a_finite_map(topics, books):
    page = overview(*train(bags_of(books), ANALYSER, settings_for(topics)))
    assert np.isfinite(
        [(topic.x, topic.y, topic.coherence, topic.exclusivity) for topic in page.topics]
    ).all()
    assert len(page.topics) == topics


def test_a_term_is_found_as_people_write_it():
    titles = ["Volcanic eruptions of Iceland", "Glaciers", "Volcanic eruptions"]
    analyser = Analyser()
    bags = count_terms([Document(id=title, title=title) for title in titles], analyser)
    model = train(bags, analyser, settings_for(2, 5)).model
    assert term_spread(model, "GLACIER").term == "Glaciers"
    assert term_spread(model, "volcanic eruption").term == "Volcanic eruptions"
    assert [term_spread(model, text) for text in ("", "zebra", "glaciers, Iceland")] == [None] * 3
    assert all(term_spread(model, term).term == term for term in model.dictionary.written)


@pytest.mark.parametrize("wrong", [{"topic": 6}, {"topic": -1}, {"relevance": 1.1}, {"order": "size"}])
def test_a_wrong_argument_is_named(trained, wrong):
    with pytest.raises(InputError) as refusal:
        top_terms(trained.model, **{"topic": 0, **wrong})
    assert [refusal.value.field] == list(wrong)
