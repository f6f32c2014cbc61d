"""A book's second reading: asking the model, and joining its choice with the classifier's result."""

import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from pressmark.document import Document
from pressmark.llm.candidates import Descent, Outline
from pressmark.llm.client import RejectedError, Reply
from pressmark.llm.prompt import INSTRUCTION, Prompt, book_text
from pressmark.subjects.answers.evidence import evidence_for
from pressmark.subjects.answers.options import Options
from pressmark.subjects.answers.trade_codes import TRADE_SCHEMES
from pressmark.subjects.arrays.kernels import Floats
from pressmark.subjects.classifier import Classifier
from pressmark.subjects.results import Answer, Evidence
from pressmark.subjects.scores import Scored
from pressmark.subjects.vocabulary.model import Vocabulary
from pressmark.subjects.vocabulary.thema import demands_of

Json = Mapping[str, Any]
Ask = Callable[[str, Callable[[], Prompt]], Reply]
"""Makes a call, or gives the reply that it has kept under the call's key."""

STATUSES = ("pending", "agrees", "differs", "failed")

_checksums: WeakKeyDictionary[Vocabulary, str] = WeakKeyDictionary()


def is_wanted(mode: str, book: Document, result: Json) -> bool:
    is_sure = result["state"] == "accepted"
    return (mode == "all" or (mode == "unsure" and not is_sure)) and any(book.passages())


def unread(result: Json, model: str, status: str, reason: str = "") -> dict[str, Any]:
    """The classifier's result as it is, with a word on why the model has no part in it."""
    return {**result, "llm": {"model": model, "status": status, "subjects": [], "reason": reason}}


class SecondReader:
    """For one classifier and one set of options. Safe to share between threads.

    The model always chooses among the vocabulary's own subjects, which have labels and notes. In another
    scheme the answer is the code of its choice, so one reading serves every scheme.
    """

    def __init__(self, classifier: Classifier, options: Options, model: str) -> None:
        self._classifier, self._options, self.model = classifier, options, model
        self._question = classifier.question(options)
        scheme = (options.scheme or "").lower()
        self._crosswalk = classifier.crosswalk(scheme) if scheme in classifier.schemes else None
        # BISAC's `depth` counts its own levels, so it cuts the code and leaves the choice free.
        self._code_depth = options.depth if self._crosswalk and scheme == "bisac" else None
        self._outline = Outline(classifier.hierarchy, self._answerable())
        offered = hashlib.sha256(self._outline.answerable.tobytes()).hexdigest()
        self._setting = [model, INSTRUCTION, _checksum(classifier.vocabulary), offered]

    def reread(self, book: Document, result: Json, ask: Ask) -> dict[str, Any]:
        """The classifier's `result` for the book, as JSON, with the second reading. Raises `AwayError`."""
        scored = cache(partial(self._score, book))
        try:
            reply = self._read(book, scored, ask)
        except RejectedError as error:
            reply = Reply([], str(error), is_failure=True)
        if reply.is_failure:
            return unread(result, self.model, "failed", reply.reason)
        return self._joined(result, reply, scored())

    def _read(self, book: Document, scored: Callable[[], Scored], ask: Ask) -> Reply:
        vocabulary, descent, text = self._classifier.vocabulary, Descent(self._outline), book_text(book)
        if not self._outline.roots:
            return Reply([], "The options leave no subject to choose.", is_failure=True)
        choices: list[Sequence[str]] = []
        while True:
            key = hashlib.sha256(json.dumps([self._setting, text, choices]).encode()).hexdigest()
            reply = ask(key, lambda: Prompt(text, descent.candidates(self._own(scored()))))
            choices.append(reply.subjects)
            if reply.is_failure:
                return reply
            if not descent.follow([vocabulary.index[name] for name in reply.subjects]):
                return replace(reply, subjects=[vocabulary.subjects[each].id for each in descent.answers()])

    def _joined(self, result: Json, reply: Reply, book: Scored) -> dict[str, Any]:
        """The model's subjects, then the classifier's. Only a main subject that both name is accepted."""
        ours = {subject["id"]: subject for subject in result["subjects"]}
        theirs: dict[str, Json] = {}
        for name in reply.subjects:
            if answer := self._answer(self._classifier.vocabulary.index[name], book):
                theirs.setdefault(answer.id, ours.get(answer.id) or answer.to_json())
        main, our_main = next(iter(theirs.values()), None), next(iter(ours.values()), None)
        agrees = bool(main and our_main and self._agree(main, our_main, book))
        is_accepted = bool(main and agrees and not result["warnings"] and self._may_ship(main, result))
        # A reviewer needs both main subjects, whatever the limit.
        limit = max(self._options.limit or len(ours) + len(theirs), 1 if agrees else 2)
        named = list(theirs)[: limit if agrees else limit - 1]
        subjects = [
            {**subject, "accepted": agrees and (subject["accepted"] or (is_accepted and not number))}
            for number, subject in enumerate(({name: theirs[name] for name in named} | ours).values())
        ][:limit]
        state = "accepted" if subjects and subjects[0]["accepted"] else "needs_review"
        joined = {**result, "subjects": subjects, "state": state, **({"status": "ok"} if subjects else {})}
        status = "agrees" if agrees else "differs"
        return joined | {
            "llm": {"model": self.model, "status": status, "subjects": named, "reason": reply.reason}
        }

    def _agree(self, main: Json, our_main: Json, book: Scored) -> bool:
        """An unsure classifier answers with a broad subject. Then its best guess below that counts too."""
        if main["id"] == our_main["id"]:
            return True
        best = self._answer(int((self._own(book) * self._outline.answerable).argmax()), book)
        return bool(best and best.id == main["id"] and our_main["id"] in main["path"])

    def _may_ship(self, subject: Json, result: Json) -> bool:
        """Retailers reject a section's General code, and a Thema code without the qualifier that it needs."""
        if self._question.scheme == "thema":
            held = [each["id"] for each in result["qualifiers"]]
            for demand in demands_of(subject["notation"] or subject["id"], None, is_for_the_young=False):
                if not any(each.startswith(demand.starts) for each in held):
                    return False
        return bool(self._question.scheme not in TRADE_SCHEMES or self._options.depth or subject["path"][1:])

    def _answer(self, subject: int, book: Scored) -> Answer | None:
        """A subject of the vocabulary with the classifier's numbers for it. None if it has no code."""
        codes, chosen = self._question.answered_in, self._classifier.vocabulary.subjects[subject]
        if self._crosswalk and not self._crosswalk.codes_of[subject]:
            return None
        code = codes.vocabulary.index[self._crosswalk.codes_of[subject][0]] if self._crosswalk else subject
        line = codes.vocabulary.path(code)[: self._code_depth]
        if not codes.assignable[line[-1]]:
            return None
        path = tuple(codes.vocabulary.subjects[each].id for each in line)
        share, confidence, evidence = 0.0, 0.0, Evidence()
        if scores := book.scores:
            shares = self._question.shares(scores)
            share = min(1.0, shares.item(line[-1]))
            if share:
                confidence = scores.confidence(share, subject, self._question.scheme)
                evidence = replace(evidence_for(subject, book.tokens, scores, lambda _: ()), topics=())
        notation = path[-1] if self._crosswalk else chosen.notation
        return Answer(path[-1], chosen.label, path, round(share, 7), round(confidence, 4), evidence, notation)

    def _score(self, book: Document) -> Scored:
        return next(self._classifier.score(self._classifier.with_headings([book], [self._options.scheme])))

    def _own(self, book: Scored) -> Floats:
        return book.scores.own if book.scores else np.zeros(self._classifier.hierarchy.size, np.float32)

    def _answerable(self) -> NDArray[np.bool_]:
        hierarchy, depth, allowed = self._classifier.hierarchy, self._options.depth, self._question.allowed
        answerable = hierarchy.depths == depth if depth and not self._code_depth else hierarchy.assignable
        return np.asarray(answerable if allowed is None else answerable & allowed, np.bool_)


def _checksum(vocabulary: Vocabulary) -> str:
    """Of what the model is shown, so that new terms or crosswalks repeat no call."""
    if vocabulary not in _checksums:
        shown = [(each.id, each.label, each.parents, each.note) for each in vocabulary.subjects]
        _checksums[vocabulary] = hashlib.sha256(json.dumps(shown).encode()).hexdigest()
    return _checksums[vocabulary]
