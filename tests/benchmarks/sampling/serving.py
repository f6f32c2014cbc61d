"""What a request waits for: fold-in and similar books. No book is used twice, and none was trained on."""

import subprocess
import time
from dataclasses import replace
from statistics import median

import numpy as np

from pressmark import artefact
from pressmark.lda.documents import TrainedDocuments
from pressmark.lda.estimates import count_words, estimate_phi
from pressmark.lda.fold_in import fold_in
from pressmark.lda.inspection.quality import halves, perplexity
from pressmark.lda.inspection.similar import similar_books
from pressmark.lda.model_selection import hold_out
from pressmark.lda.sampling.grid import starts_of
from pressmark.lda.settings import choose_settings
from pressmark.lda.training import train
from pressmark.text.analyser import Analyser
from pressmark.text.bags import Bags
from tests.benchmarks.sampling.bench import ALPHA_SUM, BETA, USUAL_TOPICS, Row, fixed_priors
from tests.benchmarks.sampling.samplers import SIDES, TOMOTOPY, tomotopy_python

FOLD_IN_SWEEPS = 100
FOLD_IN_SPEED_UP = 15
PERPLEXITY_MARGIN = 0.01
ROUNDS, BOOKS_A_ROUND, BOOKS_TO_COMPLETE = 3, 100, 500

SIMILAR_AMONG, SIMILAR_QUERIES = 50_000, 200
SIMILAR_SECONDS, SIMILAR_RECALL = 0.020, 0.99


def fold_in_against_tomotopy(bench):
    """tomotopy trains the topics, and both fold books into those."""
    rest, held = hold_out(bench.words.bags)
    # tomotopy knows no term that only held-out books have.
    known = np.bincount(rest.words, minlength=len(rest.dictionary)) > 0
    held = [words for book in held if len(words := book[known[book]]) > 1]
    size = min(BOOKS_A_ROUND, len(held) // (2 * ROUNDS))
    folder = bench.save("fold-in", rest).folder
    arguments = [folder, folder / "topics", USUAL_TOPICS, ALPHA_SUM, BETA, bench.sweeps // 4, FOLD_IN_SWEEPS]
    command = [tomotopy_python(bench.peers), SIDES / "infer_tomotopy.py", *map(str, arguments)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as peer:

        def infer(name, books):
            batch = bench.save(name, _bags(books, rest.dictionary)).folder
            print(batch, file=peer.stdin, flush=True)
            return float(peer.stdout.readline()) / len(books), np.load(batch / "theta.npy")

        peer.stdout.readline()
        model = _model_of(rest, np.fromfile(folder / "topics", "<u2"))
        seen, unseen = halves(held[ROUNDS * size :][:BOOKS_TO_COMPLETE])
        thetas = fold_in(model, seen, iterations=FOLD_IN_SWEEPS), infer("halves", seen)[1]
        our_times, their_times = [], []
        for start in range(0, ROUNDS * size, size):
            books = held[start : start + size]
            their_times.append(infer(f"from {start}", books)[0])
            our_times.append(
                np.mean([_timed(fold_in, model, [b], iterations=FOLD_IN_SWEEPS)[0] for b in books])
            )

    ours, theirs = median(our_times), median(their_times)
    our_perplexity, their_perplexity = (perplexity(model.word_topics, theta, unseen) for theta in thetas)
    excess = our_perplexity / their_perplexity - 1
    row = Row(
        f"Fold-in of one book, K = {USUAL_TOPICS}",
        f"{ours * 1e3:.2f} ms, perplexity {our_perplexity:.0f}",
        f"{TOMOTOPY}: {theirs * 1e3:.1f} ms, perplexity {their_perplexity:.0f}",
        f"{theirs / ours:.0f}x, perplexity {excess:+.1%}",
        f"{FOLD_IN_SPEED_UP}x, {PERPLEXITY_MARGIN:+.0%}",
        bool(theirs / ours >= FOLD_IN_SPEED_UP and excess <= PERPLEXITY_MARGIN),
        f"{FOLD_IN_SWEEPS} sweeps; we take books singly, tomotopy {size} at a time, its quicker way",
        {"seconds": [our_times, their_times], "perplexity": [our_perplexity, their_perplexity]},
    )
    return [row]


def similar_among_many(bench):
    rest, held = hold_out(bench.words.bags)
    books = np.split(rest.words, rest.offsets[1:-1])
    real, (firsts, seconds) = len(books), halves(books)
    pairs = np.random.default_rng(0).integers(real, size=(max(0, SIMILAR_AMONG - real), 2))
    bags = _bags(books + [np.concatenate((firsts[a], seconds[b])) for a, b in pairs], rest.dictionary)
    settings = choose_settings(bags, topics=USUAL_TOPICS, iterations=max(1, bench.sweeps // 2), seed=1)
    model, documents = train(bags, Analyser(), settings)
    artefact.write(documents.to_artefact(), "books", bench.scratch / "books")
    documents = TrainedDocuments.from_artefact(artefact.read("books", bench.scratch / "books"))

    queries = fold_in(model, held[:SIMILAR_QUERIES])
    times, answers = zip(*(_timed(similar_books, documents, query) for query in queries), strict=True)
    theta, found = documents.theta(), 0
    entropies = _entropies(theta)
    for query, answer in zip(queries, answers, strict=True):
        nearest = np.argsort(_entropies((theta + query) / 2) - entropies / 2)[:10]
        found += len({documents.ids[row] for row in nearest} & {book.id for book in answer})
    recall = found / (10 * len(queries))
    row = Row(
        f"Ten similar books among {len(bags):,}, K = {USUAL_TOPICS}",
        f"{median(times) * 1e3:.1f} ms",
        "",
        f"{recall:.1%} of the true ten",
        f"{SIMILAR_SECONDS * 1e3:.0f} ms, {SIMILAR_RECALL:.0%}",
        median(times) < SIMILAR_SECONDS and recall >= SIMILAR_RECALL,
        f"median of {len(queries)} books, from a mapped file; {len(pairs):,} books are halves of two others",
        {"seconds": median(times), "slowest_seconds": max(times), "recall": recall},
    )
    return [row]


def _model_of(bags, assignments):
    """A model with the topics of these assignments."""
    terms, model = len(bags.dictionary), train(bags, Analyser(), fixed_priors(USUAL_TOPICS, 1, 1)).model
    counts = count_words(bags.words, assignments[None], terms, USUAL_TOPICS)
    return replace(model, word_topics=estimate_phi(counts, terms, USUAL_TOPICS, BETA, None))


def _bags(books, dictionary):
    ids = list(map(str, range(len(books))))
    return Bags(ids, starts_of(np.array(list(map(len, books)))), np.concatenate(books), dictionary)


def _entropies(shares):
    return -(shares * np.log(shares)).sum(axis=1)


def _timed(function, *arguments, **options):
    started = time.perf_counter()
    result = function(*arguments, **options)
    return time.perf_counter() - started, result
