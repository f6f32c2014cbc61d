"""Plain text from the HTML, entities and stray characters that catalogue texts carry."""

import html
import re
import unicodedata
from collections.abc import Iterable

_BLOCKS = "p|br|li|ul|ol|dl|dt|dd|div|h[1-6]|tr|table|blockquote|hr|pre|section|caption|address|center"
_INLINE = (
    "a|abbr|acronym|b|bdo|big|body|cite|code|col|colgroup|dfn|em|font|head|html|i|img|kbd|meta|q|rb|ruby|s|samp|"
    "small|span|strike|strong|sub|sup|tbody|tfoot|thead|tt|u|var|wbr|[a-z]:[a-z]+"
)
_ATTRIBUTES = r"(?:\s[^<>]*)?/?>"
# Only known names are tags: "vector<int>" is a chapter's title.
_BLOCK_TAG = re.compile(rf"</?(?:\w+:)?(?:{_BLOCKS}){_ATTRIBUTES}", re.IGNORECASE)
_INLINE_TAG = re.compile(rf"</?(?:\w+:)?(?:{_INLINE}){_ATTRIBUTES}", re.IGNORECASE)
_CELL_TAG = re.compile(rf"</?t[dh]{_ATTRIBUTES}", re.IGNORECASE)
_HIDDEN = re.compile(
    r"<!--(?:(?!<!--).)*?-->|<(script|style|r[tp])\b(?:(?!<\1).)*?</\1\s*>", re.IGNORECASE | re.DOTALL
)
_ENTITY = re.compile(r"&(?:amp;)?(#?\w{1,32};)")
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\ufeff\ufffe\uffff\ud800-\udfff]")
_WINDOWS = {code: bytes([code]).decode("cp1252", "ignore") for code in range(0x80, 0xA0)}
"""As in HTML, these control characters stand for Windows' punctuation: &#146; is ’."""
_PUNCTUATION = {code: _WINDOWS[code] for code in range(0x91, 0x98)}
"""Those of them that MARC has no use of its own for."""
_CONTROL = re.compile("[\x80-\x9f]")
_BREAK = "\u2029"

_DASHES = re.compile(r"-{2,}|(?<=\.)-\s")
_BARS = re.compile(r"\s[|•]\s|\||\s{3,}")


def tidy(text: str) -> str:
    """One line of composed characters, with single spaces."""
    text = " ".join(text.split())
    if not text.isprintable():
        text = " ".join(_INVISIBLE.sub("", text.translate(_PUNCTUATION)).split())
    return unicodedata.normalize("NFC", text)


def one_line(markup: str) -> str:
    return tidy(_without_tags(markup))


def paragraphs(markup: str) -> str:
    return "\n".join(_lines(_without_tags(markup)))


def contents(markup: str) -> tuple[str, ...]:
    """The entries of a table of contents, given as HTML, as lines, or on one line with separators."""
    text = _without_tags(markup)
    entries = _lines(text)
    if len(entries) == 1:
        entries = tidied(text.splitlines())
    if len(entries) == 1:
        entries = tidied(split_entries(text.strip()))
    return tuple(entries)


def split_entries(line: str) -> list[str]:
    """Semicolons also occur within titles, so they count only where nothing else separates."""
    for separator in (_DASHES, _BARS):
        if len(entries := separator.split(line)) > 1:
            return entries
    return line.split(";")


def keywords(markup: str) -> tuple[str, ...]:
    text = "\n".join(_lines(_without_tags(markup)))
    return distinct(re.split(r"[;|\n]" if re.search(r"[;|\n]", text) else ",", text))


def distinct(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(tidied(texts)))


def tidied(texts: Iterable[str]) -> list[str]:
    return [line for text in texts if (line := tidy(text))]


def _lines(text: str) -> list[str]:
    # Where tags make the breaks, the source's own line ends are only wrapping.
    return tidied(text.split(_BREAK) if _BREAK in text else text.splitlines())


def _without_tags(text: str) -> str:
    if not text.isascii() and _CONTROL.search(text):
        text = text.translate(_WINDOWS)
    if "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape("&" + entity[1]), text)
    if "<" in text:
        text = _INLINE_TAG.sub("", _BLOCK_TAG.sub(_BREAK, _HIDDEN.sub("", text)))
        if "<" in text:
            text = _CELL_TAG.sub(" ", text)
    return text
