"""Compiles the kernels, or loads them from numba's cache, so that no request has to."""

from dataclasses import replace

import numpy as np

from pressmark.document import Document
from pressmark.lda.documents import TrainedDocuments
from pressmark.lda.fold_in import fold_in
from pressmark.lda.inspection.similar import similar_books
from pressmark.lda.model import TopicModel
from pressmark.lda.settings import TrainingSettings
from pressmark.lda.tuning import TUNING
from pressmark.text.analyser import Analyser
from pressmark.text.bags import count_terms


def warm_up(training: bool) -> None:
    """Compiles the kernels that serve requests and, with `training`, those that train."""
    analyser = Analyser()
    books = [Document(id=str(number), title="Volcanoes and glaciers") for number in range(2)]
    bags = count_terms(books, analyser, min_documents=1)
    terms = len(bags.dictionary)
    settings = TrainingSettings(topics=2, iterations=1, seed=0, alpha=0.1, beta=0.01)
    model = TopicModel(
        settings=settings,
        analyser=analyser,
        dictionary=bags.dictionary,
        word_topics=np.full((terms, 2), 1 / terms, np.float32),
        alpha=np.ones(2),
        beta=settings.beta,
        topic_sizes=np.ones(2),
        term_frequencies=np.ones(terms),
        tokens=len(bags.words),
        log_likelihood_per_token=0.0,
        best_sweep=0,
        trace=(),
        checksum="0",
    )
    theta = fold_in(model, [bags.words])[0]
    samples = np.zeros(len(bags.words), np.uint16)
    counts = (np.arange(3), np.zeros(2, np.uint16), np.ones(2, np.float32))
    similar_books(TrainedDocuments(bags.ids, bags.offsets, bags.words, samples, *counts, model.alpha), theta)
    if training:
        # A serving process needs no scipy.
        from pressmark.lda.inspection.overview import overview
        from pressmark.lda.training import train
        from pressmark.lda.updating import update

        for most_topics in (0, TUNING.dense_max_topics):
            trained = train(bags, analyser, settings, tuning=replace(TUNING, dense_max_topics=most_topics))
        overview(*update(trained, replace(bags, ids=["new", "0"]), settings))
