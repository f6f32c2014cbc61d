"""The query language: words, "phrases", AND, OR, NOT, brackets and title:.

any    = all {"OR" all}
all    = unary {["AND"] unary}
unary  = "NOT" unary | "title:" unary | "(" any ")" | word | phrase
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from pressmark.errors import InputError
from pressmark.text.analyser import Analyser
from pressmark.text.words import GAP, LINK, Piece

MAX_LENGTH = 10_000
MAX_NESTING = 30
MAX_WORDS = 500

ANY_GAP = "_"
"""In a phrase, this stands for any run of stop words and punctuation. No stem holds it."""

_QUOTES = '"“”„‟«»＂'
_TOKENS = re.compile(
    rf"(?P<phrase>[{_QUOTES}][^{_QUOTES}]*[{_QUOTES}]?)|(?P<bracket>[()])|(?P<title>(?i:title):)"
    rf"|(?P<word>[^\s(){_QUOTES}]+)"
)
_OPERATORS = ("AND", "OR", "NOT")


@dataclass(frozen=True)
class Phrase:
    """One word, or several in a row within one entry."""

    stems: tuple[str, ...]
    in_title: bool = False


@dataclass(frozen=True)
class Not:
    part: "Node"


@dataclass(frozen=True)
class And:
    parts: tuple["Node", ...]


@dataclass(frozen=True)
class Or:
    parts: tuple["Node", ...]


Node = Phrase | Not | And | Or


class QueryError(InputError):
    """`position` counts the query's characters from 1."""

    def __init__(self, problem: str, text: str, offset: int, field: str | None) -> None:
        before, after = text[max(offset - 30, 0) : offset], text[offset : offset + 30]
        super().__init__(f"{problem} See character {offset + 1} of the query: {before}▶{after}", field=field)
        self.position = offset + 1


class _Token(NamedTuple):
    kind: str
    text: str
    offset: int


def parse(text: str, analyser: Analyser, field: str | None = None) -> Node:
    """`field` is the request's field that held the query, for errors."""
    if len(text) > MAX_LENGTH:
        raise InputError(f"The query is longer than the limit of {MAX_LENGTH:,} characters.", field=field)
    if not text.strip():
        raise InputError("The query is empty. Give at least one word.", field=field)
    return _Parser(text, analyser, field).query()


def phrase_stems(pieces: Iterable[Piece]) -> list[str]:
    """The form in which a phrase and an entry are compared."""
    stems: list[str] = []
    for kind, stem, _, _ in pieces:
        if kind > LINK:
            stems.append(stem)
        elif kind == GAP and stems and stems[-1] != ANY_GAP:
            stems.append(ANY_GAP)
    return stems[:-1] if stems[-1:] == [ANY_GAP] else stems


def phrases(node: Node) -> Iterator[Phrase]:
    if isinstance(node, Phrase):
        yield node
    else:
        for part in (node.part,) if isinstance(node, Not) else node.parts:
            yield from phrases(part)


def quoted(term: str) -> str:
    return '"' + re.sub(f"[{_QUOTES}]", " ", term) + '"'


class _Parser:
    """Recursive descent. A part of stop words alone is None: AND passes over it, and nothing else does."""

    def __init__(self, text: str, analyser: Analyser, field: str | None) -> None:
        self._text, self._analyser, self._field = text, analyser, field
        self._tokens = [*map(_token, _TOKENS.finditer(text)), _Token("end", "", len(text))][::-1]
        self._words = 0

    def query(self) -> Node:
        node = self._any(0, in_title=False)
        if self._next.kind != "end":
            raise self._error("This bracket closes nothing. Remove it, or open one before it.", self._next)
        return node

    @property
    def _next(self) -> _Token:
        return self._tokens[-1]

    def _take(self, kind: str) -> bool:
        if found := self._next.kind == kind:
            self._tokens.pop()
        return found

    def _any(self, depth: int, in_title: bool) -> Node:
        parts = [self._all(depth, in_title)]
        while self._take("OR"):
            parts.append(self._all(depth, in_title))
        return parts[0] if len(parts) == 1 else Or(tuple(parts))

    def _all(self, depth: int, in_title: bool) -> Node:
        first = self._next
        found = [self._unary(depth, in_title)]
        while self._take("AND") or self._next.kind not in ("OR", ")", "end"):
            found.append(self._unary(depth, in_title))
        parts = tuple(part for part in found if part is not None)
        if not parts:
            raise self._nothing_to_find(first)
        return parts[0] if len(parts) == 1 else And(parts)

    def _unary(self, depth: int, in_title: bool) -> Node | None:
        token = self._tokens.pop()
        if depth > MAX_NESTING:
            raise self._error(f"The query is nested deeper than the limit of {MAX_NESTING} levels.", token)
        if token.kind in ("NOT", "title"):
            operand = self._next
            part = self._unary(depth + 1, in_title or token.kind == "title")
            if part is None:
                raise self._nothing_to_find(operand)
            return Not(part) if token.kind == "NOT" else part
        if token.kind == "(":
            part = self._any(depth + 1, in_title)
            if not self._take(")"):
                raise self._error("This bracket is never closed. Add a ) after it.", token)
            return part
        if token.kind in ("word", "phrase"):
            return self._phrase(token, in_title)
        found = "the query ends" if token.kind == "end" else f"{token.text} comes"
        raise self._error(f"A word, a phrase or a bracket is needed where {found}.", token)

    def _phrase(self, token: _Token, in_title: bool) -> Phrase | None:
        if token.kind == "word":
            self._check_word(token)
        elif len(token.text) < 2 or token.text[-1] not in _QUOTES:
            raise self._error('This quotation mark is never closed. Add a " after the phrase.', token)
        stems = phrase_stems(self._analyser.pieces(token.text.strip(_QUOTES)))
        self._words += len(stems) - stems.count(ANY_GAP)
        if self._words > MAX_WORDS:
            raise self._error(f"The query has more than the limit of {MAX_WORDS} words.", token)
        return Phrase(tuple(stems), in_title) if stems else None

    def _check_word(self, token: _Token) -> None:
        """Other search engines' syntax would be read as punctuation, and quietly find the wrong books."""
        onwards = self._text[token.offset : token.offset + len(token.text) + 1]
        if re.match(r"[^\W\d]+:[^\s)]", onwards):
            raise self._error("The only field is title:. To find these words, put them in quotes.", token)
        if re.match(r"[-!][^\s)-]", onwards):
            raise self._error("To leave a word out, write NOT before it.", token)
        if token.text in ("|", "||"):
            raise self._error("To find either of two words, write OR between them.", token)
        if "*" in token.text:
            raise self._error("There are no wildcards: a word finds its other forms by itself.", token)

    def _nothing_to_find(self, token: _Token) -> QueryError:
        return self._error(
            "Stop words and punctuation are not indexed, so there is nothing to find here. Use another word.",
            token,
        )

    def _error(self, problem: str, token: _Token) -> QueryError:
        return QueryError(problem, self._text, token.offset, self._field)


def _token(match: re.Match[str]) -> _Token:
    own_kind = match.lastgroup == "bracket" or match[0] in _OPERATORS
    return _Token(match[0] if own_kind else str(match.lastgroup), match[0], match.start())
