"""A book as the scorers see it: its terms, and its topics and vector where there is a model or an encoder."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import starmap
from typing import TYPE_CHECKING

from pressmark.document import Document
from pressmark.subjects.encoder import Encoder
from pressmark.subjects.kernels import Floats
from pressmark.text.analyser import Analyser
from pressmark.text.scanning import Tokens, scan, scan_in_batches

if TYPE_CHECKING:
    from pressmark.lda.model import TopicModel

SWEEPS = {"blend": 25}
"""`blend` reads only a book's strongest topics, which few sweeps find."""


@dataclass(frozen=True, slots=True)
class Reading:
    document: Document
    tokens: Tokens
    topics: Floats | None = None
    topic_tokens: int = 0
    """How many tokens the topics were inferred from."""
    vector: Floats | None = None


@dataclass(frozen=True)
class Reader:
    analyser: Analyser
    model: "TopicModel | None" = None
    encoder: Encoder | None = None
    sweeps: int | None = None
    """Of fold-in; None takes its default."""

    def read(self, document: Document) -> Reading:
        return self._complete(document, scan(document, self.analyser))

    def read_in_batches(self, documents: Iterable[Document]) -> Iterator[list[Reading]]:
        """A book's reading does not depend on the books beside it."""
        for batch in scan_in_batches(documents, self.analyser):
            yield list(starmap(self._complete, batch))

    def _complete(self, document: Document, tokens: Tokens) -> Reading:
        vector = self.encoder.encode_book(document) if self.encoder and len(tokens) else None
        return Reading(document, tokens, *self._topics(document, tokens), vector)

    def _topics(self, document: Document, tokens: Tokens) -> tuple[Floats | None, int]:
        if (model := self.model) is None:
            return None, 0
        from pressmark.lda.fold_in import fold_in  # a classifier without topics needs none of its kernels

        if model.analyser.lexicon is not self.analyser.lexicon:
            tokens = scan(document, model.analyser)
        words = model.dictionary.table.known(tokens.keys)
        return fold_in(model, [words], iterations=self.sweeps)[0] if len(words) else None, len(words)
