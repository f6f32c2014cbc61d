"""Books whose words come from several themes, so that any change to a classifier shows in their answers."""

import random

from tests.harness.books import THEMES

WORDS = " ".join(THEMES.values()).split()
CLASSIFIERS = ("house", "encoded", "by-terms")


def mixed_books():
    chance = random.Random(0)
    return [{"id": str(n), "title": chance.choice(WORDS), "toc": chance.sample(WORDS, 5)} for n in range(100)]


def first_answers(api):
    results = {
        name: api.post(f"/v1/classifiers/{name}/classify", {"documents": mixed_books()})["results"]
        for name in CLASSIFIERS
    }
    return {
        name: [each["subjects"][0]["id"] if each["subjects"] else None for each in found]
        for name, found in results.items()
    }
