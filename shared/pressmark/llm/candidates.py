"""Which subjects each call offers, so that three calls can reach one that the classifier ranks last.

The first call offers the vocabulary's top. Each later one opens the branch that the model chose, and adds the
classifier's best from elsewhere. What is opened never depends on the ranking, so kept replies stay valid for
another classifier of the same vocabulary.
"""

import heapq
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from pressmark.subjects.arrays.kernels import Floats, greatest
from pressmark.subjects.vocabulary.hierarchy import Hierarchy

MAX_CALLS = 3
WIDTH = 150
"""The most subjects that a call takes from the branch. With those that are added, an enum stays under the 250
values from which hosted services limit its characters."""
_RANKED = 12
"""How many of the classifier's best are added."""
_SMALL_BRANCH = 1000
"""The first call leaves a branch of this size closed: two more calls get to the bottom of it."""
_NOTE_CHARACTERS = 160
_ROOMY_CHARACTERS = 5000
"""Past this, a branch that the next call can list whole stays closed. Local servers often have a context of
4,096 tokens, and Ollama cuts a longer prompt without a word."""


@dataclass
class Offer:
    """One call's candidates, apart from those that the ranking adds."""

    subjects: list[int] = field(default_factory=list)
    ranges: dict[int, list[int]] = field(default_factory=dict)
    """Runs of siblings that are too many to list, each under its first, in the order of their labels."""
    later: list[int] = field(default_factory=list)
    """Siblings that the next call lists."""
    is_cut: bool = False
    """Whether `later` will never be listed, so that the ranking must choose among them."""


class Outline:
    """The part of a vocabulary that holds answers."""

    def __init__(self, hierarchy: Hierarchy, answerable: NDArray[np.bool_]) -> None:
        self.vocabulary, self.answerable = hierarchy.vocabulary, answerable
        self.sizes = hierarchy.add_up(answerable.astype(np.float32))
        self.roots: list[int] = [each for each in hierarchy.roots.tolist() if self.sizes[each]]

    def children(self, subject: int) -> list[int]:
        return [each for each in self.vocabulary.children[subject] if self.sizes[each]]

    def path(self, subject: int) -> str:
        return " / ".join(self.vocabulary.subjects[each].label for each in self.vocabulary.path(subject))


class Descent:
    """One book's way down an outline."""

    def __init__(self, outline: Outline) -> None:
        self._outline, self._subjects = outline, outline.vocabulary.subjects
        self._opened: set[int | None] = set()
        """The subjects whose children have been offered. None stands above the roots."""
        self._calls_left = MAX_CALLS
        self._chosen: list[int] = []
        self._offer = self._open(None)

    def candidates(self, own: Floats) -> dict[str, str]:
        """This call's descriptions, by id. `own` is the classifier's weight of each subject."""
        offer, outline = self._offer, self._outline
        listed = [*offer.subjects, *self._chosen]
        if offer.is_cut:
            listed += sorted(offer.later, key=lambda each: -own[each])[:WIDTH]
        # Beside whole sections, a specific subject would tempt the model before it has seen the rivals.
        if self._chosen or offer.ranges or offer.later:
            listed += greatest(own * outline.answerable, _RANKED)[0].tolist()
        described = {each: self._describe(each) for each in sorted(listed) if self._is_useful(each)}
        for first, run in offer.ranges.items():
            described[first] = f"from {outline.path(first)} to {self._subjects[run[-1]].label}, by alphabet +"
        return {self._subjects[each].id: text for each, text in described.items()}

    def follow(self, chosen: Sequence[int]) -> bool:
        """Takes the model's choices, and says whether there is another call to make."""
        offer, outline = self._offer, self._outline
        self._chosen = [each for each in chosen if each not in offer.ranges]
        if not self._calls_left:
            return False
        if offer.later:
            self._offer = self._list(offer.later)
        elif not chosen:
            return False
        elif chosen[0] in offer.ranges:
            self._offer = self._list(offer.ranges[chosen[0]])
        elif self._is_closed(chosen[0]):
            self._offer = self._open(chosen[0])
        elif (parent := outline.vocabulary.main_parent(chosen[0])) not in self._opened:
            self._offer = self._open(parent)  # it came from the ranking, without its siblings
        else:
            return False
        return True

    def answers(self) -> list[int]:
        return [each for each in self._chosen if self._outline.answerable[each]]

    def _open(self, branch: int | None) -> Offer:
        self._opened.add(branch)
        offer = self._list(self._outline.roots if branch is None else self._outline.children(branch))
        offer.subjects += [] if branch is None else [branch]
        return offer

    def _list(self, siblings: list[int]) -> Offer:
        self._calls_left -= 1
        if len(siblings) <= WIDTH:
            return Offer(self._with_descendants(siblings))
        if not self._calls_left:
            return Offer(later=siblings, is_cut=True)
        if len(siblings) <= WIDTH * (self._calls_left + 1) and not any(map(self._is_closed, siblings)):
            return Offer(siblings[:WIDTH], later=siblings[WIDTH:])
        by_label = sorted(siblings, key=lambda each: self._subjects[each].label.casefold())
        length = math.ceil(len(siblings) / WIDTH)
        runs = (by_label[start : start + length] for start in range(0, len(siblings), length))
        return Offer(ranges={run[0]: run for run in runs})

    def _with_descendants(self, siblings: list[int]) -> list[int]:
        """Opens branches while there is room: first those that are no answer themselves, then the largest."""
        outline, listed = self._outline, dict.fromkeys(siblings)
        is_first = self._calls_left == MAX_CALLS - 1
        least = _SMALL_BRANCH if is_first and outline.answerable.sum() > WIDTH else 0
        waiting: list[tuple[bool, float, int]] = []

        def wait(subjects: Iterable[int]) -> None:
            for each in subjects:
                if outline.sizes[each] > least and self._is_closed(each):
                    heapq.heappush(waiting, (bool(outline.answerable[each]), -outline.sizes[each], each))

        wait(siblings)
        characters = sum(len(self._describe(each)) for each in siblings)
        while waiting:
            *_, branch = heapq.heappop(waiting)
            children = [each for each in outline.children(branch) if each not in listed]
            more = sum(len(self._describe(each)) for each in children[:WIDTH])
            can_wait = self._calls_left and outline.sizes[branch] <= WIDTH
            if len(listed) + len(children) <= WIDTH and not (
                can_wait and characters + more > _ROOMY_CHARACTERS
            ):
                characters += more
                self._opened.add(branch)
                listed |= dict.fromkeys(children)
                wait(children)
        return list(listed)

    def _is_closed(self, subject: int) -> bool:
        return subject not in self._opened and bool(self._outline.children(subject))

    def _leads_on(self, subject: int) -> bool:
        return bool(self._calls_left) and self._is_closed(subject)

    def _is_useful(self, subject: int) -> bool:
        return bool(self._outline.answerable[subject]) or self._leads_on(subject)

    def _describe(self, subject: int) -> str:
        note = self._subjects[subject].note
        scope = f" ({note[:_NOTE_CHARACTERS]})" if note else ""
        return f"{self._outline.path(subject)}{scope}{' +' * self._leads_on(subject)}"
