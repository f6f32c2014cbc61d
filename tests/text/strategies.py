"""Text that is dense in the cases where the ways of analysing it could disagree."""

from hypothesis import strategies as st

from pressmark.document import Document

WORDS = """salt Salt lake lakes rock ROCK of the The and it IT US U.S. e.g. C C++ c# R .NET net x D II 4.0 12
    1,000 2nd R&D OR NOT Baker's l'eau d’été de la der Géologie ge\u0301ologie Straße ΑΛΓΕΒΡΑ άλγεβρα της
    İz eco\u00adnomics ﬁsh Chapter Index"""
JOINTS = [" "] * 8 + [
    "-",
    "-",
    ", ",
    ". ",
    ".",
    ": ",
    " (",
    ") ",
    '"',
    "'",
    " / ",
    "\n",
    " - ",
    "‑",
    "?",
    "_",
]

_pairs = st.tuples(st.sampled_from(WORDS.split()), st.sampled_from(JOINTS))
phrases = st.lists(_pairs.map("".join), min_size=1, max_size=12).map("".join)
texts = st.one_of(phrases, phrases, phrases, st.text(max_size=30))
books = st.builds(Document, title=texts, toc=st.lists(texts, max_size=3).map(tuple), description=texts)
corpora = st.lists(books, min_size=1, max_size=6)
