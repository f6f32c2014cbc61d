"""What the second reading costs, and whether it can reach the right code.

    python -m tests.benchmarks.second_reader DATA_FOLDER

The model is a stand-in on loopback that knows each book's BISAC code, and chooses the candidate that shares
the longest start with it. So this measures the candidates, and says nothing of any model's accuracy.
`labelled_books` describes the folder.
"""

import sys
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from pressmark.formats.vocabularies import read_vocabulary
from pressmark.llm.client import ChatClient
from pressmark.llm.reader import SecondReader, is_wanted
from pressmark.subjects.answers.options import Options
from pressmark.subjects.encoders.fetching import ENGLISH
from tests.benchmarks.labelled_books import BLURB, only, opened
from tests.harness.language_model import StandIn, nearest

TOKENISER = "HuggingFaceTB/SmolLM2-135M-Instruct"


def main(folder):
    with opened(folder) as data:
        labelled = data.books("trade/deep-dev")
        books, codes = only(labelled, BLURB), [book.subjects["bisac"][0] for book in labelled]
        classifier = data.build(read_vocabulary(folder / "trade/bisac.csv")[0], ENGLISH)
        results = [each.to_json() for each in classifier.classify(books)]
        reader, right, calls = SecondReader(classifier, Options(), "stand-in"), [], []
        with StandIn() as model:
            client = ChatClient(model.url, "stand-in", None, 60, use_proxy=False)
            for book, code, result in zip(books, codes, results, strict=True):
                model.calls, model.answer = [], lambda call, code=code: nearest(code, call)
                found = reader.reread(book, result, lambda _, prompt: client.ask(prompt()))
                right.append(found["subjects"][0]["id"] == code)
                calls.append(model.calls)
    tokeniser = Tokenizer.from_file(hf_hub_download(TOKENISER, "tokenizer.json")).compile()
    tokens = [[len(tokeniser.encode(call.system + call.book).ids) for call in some] for some in calls]
    unsure = [is_wanted("unsure", *pair) for pair in zip(books, results, strict=True)]
    print(f"{len(books)} books; `unsure` sends {np.mean(unsure):.1%}")
    print(f"end with their very code: {np.mean(right):.1%} with `all`")
    ours = [
        bool(each["subjects"]) and each["subjects"][0]["id"] == code
        for each, code in zip(results, codes, strict=True)
    ]
    print(f"  {np.mean(np.where(unsure, right, ours)):.1%} with `unsure`, {np.mean(ours):.1%} with `off`")
    print(f"calls a book: {np.mean(list(map(len, calls))):.2f}, at most {max(map(len, calls))}")
    print(f"tokens a book: {np.mean(list(map(sum, tokens))):,.0f}; longest call {max(map(max, tokens)):,}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
