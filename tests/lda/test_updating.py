from dataclasses import replace

import numpy as np
import pytest

from pressmark.document import Document
from pressmark.errors import InputError
from pressmark.lda.fold_in import embed
from pressmark.lda.reading import term_spread
from pressmark.lda.updating import _first_sample, update, update_settings
from pressmark.text.bags import count_terms
from tests.lda.corpora import ANALYSER, books_of, likeliest, match, settings_for, spelt


def counted(texts):
    """Each corpus numbers its terms in its own way."""
    books = [Document(id=name, title=" ".join(map(spelt, words))) for name, words in texts.items()]
    return count_terms(books, ANALYSER, min_documents=1)


def in_planted_order(model):
    return np.array(
        [
            model.word_topics[i] if (i := model.dictionary.index.get(spelt(w))) is not None else np.zeros(6)
            for w in range(300)
        ]
    ).T


@pytest.fixture(scope="module")
def texts(planted):
    return dict(zip(planted[0].ids, (words.tolist() for words in books_of(planted[0])), strict=True))


@pytest.fixture(scope="module")
def earlier(texts):
    return likeliest(counted(dict(list(texts.items())[:100])), settings_for(6, 300))


def test_topics_keep_their_numbers_and_learn_from_the_new_books(planted, texts, earlier):
    _, phi, theta = planted
    numbers, before = match(phi, in_planted_order(earlier.model))
    probe = [Document(title=spelt(phi[0].argmax()))]
    embedded = embed(earlier.model, probe)[0].topics
    grown = {
        name: words + [999] * int(row[0] > 0.8)
        for (name, words), row in zip(texts.items(), theta, strict=True)
    }
    del grown["book-3"]

    model, documents = update(
        earlier, counted(dict(reversed(grown.items()))), update_settings(earlier.model.settings)
    )

    again, after = match(phi, in_planted_order(model))
    assert again.tolist() == numbers.tolist()
    assert after.mean() < 0.8 * before.mean()
    assert term_spread(model, spelt(999)).topics[0] == numbers[0]
    assert set(documents.ids) == set(grown)
    assert np.array_equal(embed(earlier.model, probe)[0].topics, embedded)


def test_tokens_that_were_there_start_with_their_topics(texts, earlier):
    bags = counted({name: [999, *texts[name]] for name in reversed(earlier.documents.ids)})
    start = np.split(_first_sample(earlier, bags, 1, 1), bags.offsets[1:-1])
    assert np.array_equal(
        np.concatenate([book[1:] for book in reversed(start)]), earlier.documents.assignments
    )


def test_an_update_resumes_to_the_same_model(texts, earlier):
    saved, sweeps = [], []
    arguments = (earlier, counted(texts), update_settings(earlier.model.settings, iterations=6))
    whole = update(*arguments, on_sweep=lambda sweep: saved.append(sweep.checkpoint()))
    assert update(*arguments, resume=saved[2], on_sweep=sweeps.append).model.checksum == whole.model.checksum
    assert len(sweeps) == 3


def test_another_number_of_topics_or_an_unrelated_corpus_is_refused(texts, earlier):
    with pytest.raises(InputError, match="keeps the model's 6 topics"):
        update(earlier, counted(texts), replace(earlier.model.settings, topics=7))
    with pytest.raises(InputError, match="shares no term"):
        update(earlier, counted({"other": [998, 999]}), earlier.model.settings)
