"""Fits the weights that join and calibrate the views, and writes them into the default parameters.

    python -m tests.benchmarks.fit DATA [--only general|vocabulary] [--confidence]

It opens training books only. labelled_books.py says what DATA holds. The weights to fit are those that the
parameters' file names, so a new feature is fitted once it has a line there.
"""

import argparse
import json
import random
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pressmark.subjects.answers.options import Options
from pressmark.subjects.arrays.kernels import greatest
from pressmark.subjects.classifier import Classifier
from pressmark.subjects.encoders.fetching import ENGLISH, MULTILINGUAL
from pressmark.subjects.parameters import FILE, FITTED, default_parameters
from pressmark.subjects.ranking.regression import Choice, Outcome, candidates, fit_choices, fit_outcomes
from pressmark.subjects.vocabulary.model import Vocabulary
from tests.benchmarks.labelled_books import CUTS, TITLE, only, opened, usual

TRADE, ACADEMIC, GERMAN = "trade/en-train", "books/en-train", "books/de-train"
HELD = ("record",)
"""No training book has a record's claims, so these weights stay as they are."""
TITLE_EVERY = 4
NOISE = 0.02
"""Sellers' and librarians' labels are often wrong."""
RARITY = 0.25
"""A trade book weighs its section's share to this negative power: catalogues differ in how much is fiction.
"""


class Task(NamedTuple):
    classifier: Classifier
    scheme: str
    books: list
    rights: list
    weights: list


def task(data, classifier, scheme, source, count, weight=1.0):
    """Some books come a second time, by their titles alone."""
    judged = data.judged(source, scheme)
    books = random.Random(0).sample(judged, len(judged))[:count]
    rights = [data.right(book, scheme) for book in books]
    weights = np.ones(len(books))
    if scheme == "bisac":
        weights = np.array([rights.count(each) for each in rights]) ** -RARITY
    weights = (weight * weights / weights.mean()).tolist()
    texts = usual(books) + only(books[::TITLE_EVERY], TITLE)
    if classifier.language != "en" and source != GERMAN:
        texts = [replace(book, language="en") for book in texts]
    return Task(classifier, scheme, texts, rights + rights[::TITLE_EVERY], weights + weights[::TITLE_EVERY])


def general_tasks(data, parameters):
    """With the English encoder, with none, and with the multilingual one and so without words."""
    for encoder, language, part in ((ENGLISH, "en", 1), (None, "en", 0.5), (MULTILINGUAL, "de", 0.4)):
        classifier = data.build(data.vocabulary("general"), encoder, language=language, parameters=parameters)
        yield task(data, classifier, "bisac", TRADE, int(2600 * part))
        yield task(data, classifier, "thema", TRADE, int(1600 * part), 0.3)
        for scheme in ("lcc", "ddc", "thema"):
            yield task(
                data, classifier, scheme, ACADEMIC if language == "en" else GERMAN, int(1200 * part), 0.6
            )


def vocabulary_tasks(data, parameters):
    """Known schemes also come as house schemes, and each classifier also comes without its topics."""
    plans = [("bisac", TRADE, True, 1200), ("bisac", TRADE, False, 1200)]
    plans += [(name, ACADEMIC, True, 400) for name in ("kallipos", "lcc", "thema", "openalex")]
    plans += [(name, ACADEMIC, False, 300) for name in ("lcc", "thema")]
    plans += [("gnd", ACADEMIC, False, 600), ("thema", TRADE, True, 500)]
    builds = [(*plan, ENGLISH) for plan in plans] + [(*plan[:3], plan[3] // 2, None) for plan in plans]
    builds += [("bisac", TRADE, False, 600, MULTILINGUAL), ("thema", GERMAN, False, 300, MULTILINGUAL)]
    for name, source, is_known, count, encoder in builds:
        vocabulary = Vocabulary(data.vocabulary(name).subjects, scheme=None if is_known else "house")
        language = "de" if encoder == MULTILINGUAL else "en"
        classifier = data.build(
            vocabulary, encoder, model=data.model(source), language=language, parameters=parameters
        )
        yield task(data, classifier, name, source, count)
        ranker = classifier.scorer.ranker
        views = [view for view in ranker.views if view.name != "topics"]
        yield task(
            data, with_ranker(classifier, replace(ranker, views=views), model=None), name, source, count // 2
        )


def with_ranker(classifier, ranker, **reading):
    blend = classifier.scorer
    blend = (
        replace(blend, ranker=ranker)
        if blend.ranker
        else replace(blend, general=replace(blend.general, ranker=ranker))
    )
    return Classifier(
        "blend", classifier.hierarchy, replace(classifier.reader, **reading), blend, classifier.origins
    )


def with_weights(classifier, weights):
    blend = classifier.scorer
    return with_ranker(classifier, replace(blend.ranker or blend.general.ranker, weights=weights))


def judged_parts(classifier, scheme):
    """For each subject, what is held against a book's labels."""
    vocabulary = classifier.vocabulary
    if scheme in classifier.schemes:
        return np.array([CUTS[scheme](each.mappings[scheme][0]) for each in vocabulary.subjects])
    lines = map(vocabulary.path, range(len(vocabulary)))
    ids = (vocabulary.subjects[line[:2][-1] if scheme == "lcc" else line[0]].id for line in lines)
    return np.array([each[:3] if scheme == "bisac" else each for each in ids])


def choices(one, names):
    classifier, chance = one.classifier, np.random.default_rng(0)
    parts, labels = judged_parts(classifier, one.scheme), zip(one.rights, one.weights, strict=True)
    for batch in classifier.reader.read(one.books, classifier.hierarchy.size):
        ranking = classifier.scorer.rank(batch)[1]
        terms = [
            (names.index(name), ranking.features[feature].values, np.broadcast_to(scale, len(batch)))
            for name, feature, scale in ranking.ranker.terms(ranking.opinions, ranking.features)
        ]
        for book, (right, weight) in zip(range(len(batch)), labels, strict=False):
            is_right = np.isin(parts, list(right))
            if ranking.evidence[book] and is_right.any():
                sides = [candidates(ranking.shares[book], among, chance) for among in (is_right, ~is_right)]
                subjects, log_counts = map(np.concatenate, zip(*sides, strict=True))
                features = np.zeros((len(subjects), len(names)), np.float32)
                for column, values, scale in terms:
                    features[:, column] = scale[book] * values[min(book, len(values) - 1), subjects]
                yield Choice(features, log_counts, len(sides[0][0]), weight)


def outcomes(one):
    """How the two likeliest answers fare at the depth that is judged."""
    classifier, scheme = one.classifier, one.scheme
    question = classifier.question(Options(scheme=scheme if scheme in classifier.schemes else None))
    hierarchy = question.answered_in
    level = hierarchy.levels[scheme == "lcc" and scheme not in classifier.schemes]
    cut = CUTS[scheme] if scheme == "bisac" or scheme in classifier.schemes else str
    below = cache(lambda code: classifier.crosswalk(scheme).subjects_below(code))
    for book, right in zip(classifier.score(one.books), one.rights, strict=True):
        if book.scores:
            shares = question.shares(book.scores)
            for rank, place in enumerate(greatest(shares[level], 2)[0]):
                answer = subject = int(level[place])
                name = hierarchy.vocabulary.subjects[answer].id
                if scheme in classifier.schemes:
                    subject = max(below(name), key=book.scores.own.item)
                signs = book.scores.signs(shares.item(answer), subject)
                yield Outcome({**signs, f"in {question.scheme}": 1.0}, cut(name) in right, 0.2 if rank else 1)


def fit(tasks, weights, confidence, only_confidence):
    if not only_confidence:
        names = list(weights)
        found = [each for one in tasks for each in choices(one, names)]
        weights = fit_choices(found, weights, prior=2.0, positive=names, noise=NOISE) | dict.fromkeys(
            HELD, 1.0
        )
    weighted = (one._replace(classifier=with_weights(one.classifier, weights)) for one in tasks)
    found = [outcome for one in weighted for outcome in outcomes(one)]
    start = {name: 0.0 for name in confidence if name not in HELD}
    confidence = confidence | fit_outcomes(found, start, 1.0, ("share", "evidence", "agreement"))
    return weights, confidence


def write(parameters):
    by_hand = FILE.read_text().partition(f"[{FITTED[0]}]")[0]
    tables = (
        f"[{table}]\n"
        + "".join(f"{json.dumps(name)} = {weight}\n" for name, weight in getattr(parameters, table).items())
        for table in FITTED
    )
    FILE.write_text(by_hand + "\n".join(tables))


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--confidence", action="store_true", help="keep the views' weights")
    parser.add_argument("--only", choices=("general", "vocabulary"))
    arguments = parser.parse_args()
    parameters = default_parameters()
    with opened(arguments.data) as data:
        for name, tasks in (("general", general_tasks), ("vocabulary", vocabulary_tasks)):
            if arguments.only in (name, None):
                tables = f"{name}_weights", f"{name}_confidence"
                fitted = fit(
                    list(tasks(data, parameters)),
                    *(getattr(parameters, each) for each in tables),
                    arguments.confidence,
                )
                write(parameters := replace(parameters, **dict(zip(tables, fitted, strict=True))))
                print(*fitted, sep="\n", flush=True)


if __name__ == "__main__":
    main()
