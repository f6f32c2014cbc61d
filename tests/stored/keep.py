"""Writes this release's data folder, and what the API shows of it: python -m tests.stored.keep"""

import gzip
import json
import shutil
import tempfile
from pathlib import Path

from pressmark import __version__
from tests.harness.encoders import tiny_encoder
from tests.harness.holdings import holdings, stock
from tests.harness.suite import Suite
from tests.stored.mixed_books import WORDS, first_answers

if __name__ == "__main__":
    target = Path(__file__).with_name(__version__)
    target.mkdir()
    with tempfile.TemporaryDirectory() as folder, Suite(Path(folder), PRESSMARK_ENCODER="none") as suite:
        stock(suite.api)
        tiny_encoder(Path(folder, "encoder"), WORDS)
        inputs = {"vocabulary": "house", "model": "topics", "labels": {"corpus": "books", "scheme": "theme"}}
        suite.api.build("classifiers", id="encoded", encoder="encoder", **inputs)
        suite.api.build("classifiers", id="by-terms", vocabulary="house", method="terms")
        (target / "answers.json").write_text(json.dumps(first_answers(suite.api)))
        (target / "shown.json.gz").write_bytes(gzip.compress(json.dumps(holdings(suite.api)).encode()))
        # They are large, and every release brings its own.
        for collection in ("classifiers", "vocabularies"):
            suite.api.delete(f"/v1/{collection}/general")
        suite.run("backup", Path(folder, "backup"))
        shutil.make_archive(target / "data", "xztar", Path(folder, "backup"))
