"""Random imports, calls, verdicts, undos and exports, against a small model of the rules.

The model takes every change in the order accepted, though the suite is not given time to finish one first.
"""

import csv
import io
import json
import random
from collections import Counter, defaultdict
from dataclasses import dataclass

import pytest

from tests.formats import builders
from tests.harness.books import THEMES
from tests.harness.subscriptions import ids, isbn
from tests.services.subscriptions.test_exports import onix_codes

IDS = "1234"
TITLES = ("Harbour lights", "Winter orchard", "Glass rivers", "Paper moons")
ISBNS = tuple(map(isbn, range(1, 5)))
COUNTS = ("added", "changed", "unchanged", "deleted", "not_found", "conflicts")


def differ(one, other):
    """Another ISBN and another title make another book."""
    return all(one.get(key) and other.get(key) and one[key] != other[key] for key in ("isbn", "title"))


@dataclass
class Verdict:
    book: dict
    subject: str
    is_withdrawn: bool = False
    is_aside: bool = False


class Model:
    def __init__(self):
        self.books, self.verdicts = {}, defaultdict(list)

    def load(self, rows, *, is_partial, replacing):
        counts = Counter()
        for row in rows:
            old = self.books.get(row["id"])
            if old and differ(old, row) and not replacing:
                counts["conflicts"] += 1
                continue
            new = {**old, **row} if old and is_partial and not differ(old, row) else row
            counts["added" if not old else "unchanged" if old == new else "changed"] += 1
            self.books[row["id"]] = new
        return counts

    def withdraw(self, rows):
        counts = Counter()
        for row in rows:
            doomed = [name for name, book in self.books.items() if book["isbn"] == row["isbn"]]
            if row["id"] in self.books and not differ(self.books[row["id"]], row):
                doomed = [row["id"]]
            elif len(doomed) > 1:
                doomed = [name for name in doomed if self.books[name]["title"] == row["title"]]
            counts.update(deleted=len(doomed), not_found=int(not doomed))
            self.books = {name: book for name, book in self.books.items() if name not in doomed}
        return +counts

    def arrive(self):
        for name, book in self.books.items():
            for verdict in self.verdicts[name]:
                verdict.is_aside = differ(verdict.book, book)
                verdict.book = verdict.book if verdict.is_aside else book

    def standing(self, name):
        holding = [each for each in self.verdicts[name] if not each.is_withdrawn and not each.is_aside]
        return holding[-1] if holding else None

    def confirmed(self):
        return {name: [verdict.subject] for name in self.books if (verdict := self.standing(name))}


class Run:
    def __init__(self, api, subscription, seed):
        self.api, self.subscription = api, subscription
        self.chance, self.model, self.seen = random.Random(seed), Model(), Counter()
        self.corpus = f"/v1/corpora/{subscription.corpus}"
        self.jobs = []

    def book(self, name):
        return {"id": name, "title": self.chance.choice(TITLES), "isbn": self.chance.choice(ISBNS)}

    def start(self, file, expected, **fields):
        self.jobs.append((self.api.upload(f"{self.corpus}/imports", file, **fields), expected))
        self.seen.update(expected)

    def import_whole(self, names):
        rows = [{**self.book(name), "series": self.chance.choice(("North", "South"))} for name in names]
        replacing = self.chance.random() < 0.3
        expected = self.model.load(rows, is_partial=False, replacing=replacing)
        self.start("\n".join(map(json.dumps, rows)).encode(), expected, replace=str(replacing))

    def import_table(self, names):
        rows, file = list(map(self.book, names)), io.StringIO()
        csv.writer(file).writerows([("id", "title", "isbn"), *(row.values() for row in rows)])
        replacing = self.chance.random() < 0.3
        expected = self.model.load(rows, is_partial=True, replacing=replacing)
        self.start(file.getvalue().encode(), expected, replace=str(replacing))

    def import_deletions(self, names):
        rows = [self.book(self.chance.choice((names[0], "unknown")))]
        self.start(onix(rows, notification="05"), self.model.withdraw(rows))

    def post(self, names):
        rows = list(map(self.book, names))
        self.subscription.add(*rows)
        self.model.load(rows, is_partial=False, replacing=True)

    def delete(self, names):
        status = self.api.http.delete(f"{self.corpus}/documents/{names[0]}").status_code
        assert status in ((200,) if self.model.books.pop(names[0], None) else (200, 404))

    def change_books(self):
        """A feed may or may not show the states between, so only books without verdicts get several."""
        changes = (self.import_whole, self.import_table, self.import_deletions, self.post, self.delete)
        free = list(IDS)
        for change in self.chance.choices(changes, (3, 3, 2, 2, 1), k=4):
            if free:
                names = self.chance.sample(free, min(2, len(free)))
                change(names)
                # A deletion by ISBN may take any book.
                touched = IDS if change == self.import_deletions else names
                free = [name for name in free if name not in touched or not self.model.verdicts[name]]
                self.model.arrive()
        for job, expected in self.jobs:
            report = self.api.result(job)
            assert {name: report[name] for name in COUNTS if report[name]} == expected
        self.jobs.clear()
        stored = {each["id"]: each for each in self.api.items(f"{self.corpus}/documents")}
        assert stored == self.model.books

    def review(self, name):
        sequence = self.subscription.result(name)["sequence"]
        action, subject, before = (
            self.chance.random(),
            self.chance.choice(list(THEMES)),
            self.model.standing(name),
        )
        if action < 0.15:
            self.subscription.confirm(name, subject, sequence=sequence - 1, status=409)
            self.subscription.undo(name, 409, sequence=sequence - 1)
        elif action < 0.65:
            self.subscription.confirm(name, subject, sequence=sequence)
            if not before or before.subject != subject:
                self.model.verdicts[name].append(Verdict(self.model.books[name], subject))
        else:
            self.subscription.undo(name, sequence=sequence)
            if before:
                before.is_withdrawn = True
                self.seen["undone"] += 1

    def export(self):
        """No title has a word of the vocabulary, so every subject that goes out is a verdict."""
        rows, confirmed = list(map(self.book, IDS)), self.model.confirmed()
        written = onix_codes(self.subscription.export(onix(rows))[1])
        for row in rows:
            stored = self.model.books.get(row["id"])
            if stored and not differ(stored, row):
                assert written[row["id"]] == confirmed.get(row["id"], [])
            elif written[row["id"]]:
                its_own = [each for name in IDS for each in self.model.verdicts[name] if not each.is_aside]
                assert any(
                    [each.subject] == written[row["id"]] and not differ(each.book, row) for each in its_own
                )

    def check_verdicts(self):
        confirmed = self.subscription.results(state="confirmed")
        assert {each["document"]: ids(each) for each in confirmed} == self.model.confirmed()
        history = [
            (each["document"], *ids(each), bool(each["withdrawn_at"]))
            for each in self.subscription.verdicts()
        ]
        assert history == [
            (name, each.subject, each.is_withdrawn) for name in IDS for each in self.model.verdicts[name]
        ]
        self.seen["aside"] += any(each.is_aside for name in IDS for each in self.model.verdicts[name])


def onix(rows, **options):
    products = (
        builders.product(
            builders.detail(title=row["title"]), reference=row["id"], isbn=row["isbn"], **options
        )
        for row in rows
    )
    return builders.onix(*products)


@pytest.mark.parametrize("seed", [1, 2])
def test_the_suite_does_what_the_rules_say(api, subscribe, seed):
    run = Run(api, subscribe(), seed)
    for step in range(16):
        run.change_books()
        # At first only one book is reviewed, so that the others' changes pile up unchecked.
        for name in sorted(run.model.books.keys() & set(IDS[: 1 + step // 6])) * 2:
            run.review(name)
        run.check_verdicts()
        if step % 3 == 2:
            run.export()
    assert all(run.seen[name] for name in ("added", "changed", "deleted", "conflicts", "undone", "aside"))
