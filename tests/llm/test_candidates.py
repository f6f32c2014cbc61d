import numpy as np
import pytest

from pressmark.llm.candidates import MAX_CALLS, Descent, Outline
from pressmark.subjects.vocabulary.hierarchy import Hierarchy
from pressmark.subjects.vocabulary.model import Subject, Vocabulary


def tree(*widths):
    subjects, level = [], [""]
    for width in widths:
        names = [(f"{parent}{number:05d}.", parent) for parent in level for number in range(width)]
        subjects += [Subject(name, name, (parent,) if parent else ()) for name, parent in names]
        level = [name for name, _ in names]
    return Hierarchy(Vocabulary(subjects))


def descend(hierarchy, goal, own):
    """As a model that knows the subject. Ids sort as labels do, so the last one not after it holds it."""
    descent, offers = Descent(Outline(hierarchy, hierarchy.assignable)), []
    while True:
        offers.append(descent.candidates(own))
        chosen = max((name for name in offers[-1] if name <= goal), default=None)
        if not descent.follow([hierarchy.vocabulary.index[chosen]] if chosen else []):
            return [hierarchy.vocabulary.subjects[each].id for each in descent.answers()], offers


@pytest.mark.parametrize(
    "widths",
    [(5,), (400,), (30_000,), (50, 100), (3, 400), (600, 10), (4, 6, 10, 18), (20, 5, 4, 3, 2), (3,) * 7],
)
def test_any_subject_is_reached_whatever_the_ranking(widths):
    hierarchy, random = tree(*widths), np.random.default_rng(1)
    for number in random.choice(hierarchy.size, 8):
        goal, own = hierarchy.vocabulary.subjects[number].id, random.random(hierarchy.size, np.float32)
        own[[each.id[:3] == goal[:3] and each.id <= goal for each in hierarchy.vocabulary.subjects]] = 0
        found, offers = descend(hierarchy, goal, own)
        assert found == [goal]
        assert len(offers) <= MAX_CALLS
        assert max(map(len, offers)) <= 250


def test_a_small_vocabulary_takes_one_call():
    hierarchy = tree(4, 4, 4)
    _, offers = descend(hierarchy, "00002.00003.00001.", np.ones(hierarchy.size, np.float32))
    assert [len(offer) for offer in offers] == [hierarchy.size]


def test_the_second_call_adds_the_best_from_elsewhere_and_the_third_its_siblings():
    hierarchy = tree(10, 30)
    index, own = hierarchy.vocabulary.index, np.zeros(hierarchy.size, np.float32)
    own[index["00007.00001."]] = 1
    descent = Descent(Outline(hierarchy, hierarchy.assignable))
    assert len(descent.candidates(own)) == 10
    assert descent.follow([index["00002."]])
    assert {"00002.", "00002.00029.", "00007.00001."} <= set(descent.candidates(own))
    assert descent.follow([index["00007.00001."]])
    assert "00007.00002." in descent.candidates(own)
    assert not descent.follow([index["00007.00002."]])
