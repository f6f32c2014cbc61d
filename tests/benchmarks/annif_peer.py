"""Annif as a peer: installed in an environment of its own, trained, asked and served.

annif = Annif.install(peers)                  # once; later calls find it there
project = annif.train(folder, "svc", vocabulary, examples)
project.suggest(documents, limit=5)           # subject ids, best first
with project.serving() as url: ...            # its `suggest` route, on loopback
"""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx

REQUIREMENTS = ("annif[omikuji]==1.5.*", "uvicorn")
_LANGUAGES = {"en": "english", "de": "german"}
_SETTINGS = {
    "tfidf": "",
    "svc": "ngram=2\nmin_df=2\n",
    "omikuji": "ngram=2\nmin_df=2\ncluster_balanced=False\ncluster_k=100\nmax_depth=3\n",  # Bonsai
    "mllm": "",
}
_ENSEMBLE = {"svc": 2, "omikuji": 2, "mllm": 1}
"""The backends that `ensemble` joins, with their weights."""
_URI = "http://example.org/subject/"

# Annif would download NLTK's sentence models. These backends use bags of words, so blank models do as well.
_BLANK_SENTENCE_MODELS = """
import os, sys
from nltk.tokenize.punkt import PunktParameters, save_punkt_params
for language in sys.argv[2:]:
    folder = os.path.join(sys.argv[1], "tokenizers", "punkt_tab", language)
    os.makedirs(folder, exist_ok=True)
    save_punkt_params(PunktParameters(), folder)
"""
_SUGGEST = """
import json, sys
from annif.corpus import Document
from annif.registry import AnnifRegistry
project = AnnifRegistry("projects.cfg", "data", False).get_project("peer")
texts, found = json.load(sys.stdin), []
for start in range(0, len(texts), 32):
    batch = project.suggest([Document(text=text) for text in texts[start : start + 32]])
    batch = batch.filter(int(sys.argv[1]))
    found += [[project.subjects[hit.subject_id].uri for hit in hits] for hits in batch]
with open("suggestions.json", "w") as file:
    json.dump(found, file)
"""


def text_of(document):
    """All that Pressmark reads of the book, on one line."""
    return " ".join(". ".join(passage.text for passage in document.passages()).split())


@dataclass(frozen=True)
class Annif:
    home: Path

    @classmethod
    def install(cls, peers):
        home = (Path(peers) / "annif").resolve()
        if not (home / "installed").exists():
            python = home / "bin" / "python"
            subprocess.run([sys.executable, "-m", "venv", home], check=True)
            subprocess.run(
                [python, "-m", "pip", "install", "--quiet", "--no-compile", *REQUIREMENTS], check=True
            )
            subprocess.run(
                [python, "-c", _BLANK_SENTENCE_MODELS, home / "nltk_data", *_LANGUAGES.values()], check=True
            )
            (home / "installed").touch()
        return cls(home)

    def train(self, folder, backend, vocabulary, examples, language="en"):
        """`examples` are pairs of a text and its subjects' ids. Only those subjects are loaded."""
        folder = Path(folder)
        folder.mkdir(parents=True, exist_ok=True)
        used = set()
        with (folder / "train.tsv").open("w", encoding="utf-8") as file:
            for text, ids in examples:
                numbers = [vocabulary.index[each] for each in ids if each in vocabulary.index]
                if numbers:
                    used.update(numbers)
                    file.write(f"{' '.join(text.split())}\t{' '.join(f'<{_URI}{n}>' for n in numbers)}\n")
        labels = (f"<{_URI}{n}>\t{' '.join(vocabulary.subjects[n].label.split())}\n" for n in sorted(used))
        (folder / "subjects.tsv").write_text("".join(labels), encoding="utf-8")
        parts = {name: name for name in _ENSEMBLE} if backend == "ensemble" else {"peer": backend}
        sections = {name: f"backend={each}\n{_SETTINGS[each]}" for name, each in parts.items()}
        sources = ",".join(f"{name}:{weight}" for name, weight in _ENSEMBLE.items())
        sections.setdefault("peer", f"backend=ensemble\nsources={sources}\n")
        common = (
            f"language={language}\nvocab=subjects\nlimit=100\nanalyzer=snowball({_LANGUAGES[language]})\n"
        )
        (folder / "projects.cfg").write_text(
            "".join(f"[{name}]\nname={name}\n{common}{rest}" for name, rest in sections.items())
        )
        project = Project(self.home, folder.resolve(), [subject.id for subject in vocabulary.subjects])
        project.run("annif", "load-vocab", "--force", "--language", language, "subjects", "subjects.tsv")
        for name in parts:
            project.run("annif", "train", "--jobs", "1", name, "train.tsv")
        return project


@dataclass(frozen=True)
class Project:
    home: Path
    folder: Path
    ids: list

    @property
    def environment(self):
        return {**os.environ, "NLTK_DATA": str(self.home / "nltk_data")}

    def run(self, program, *arguments, given=None):
        command = [self.home / "bin" / program, *arguments]
        done = subprocess.run(
            command, cwd=self.folder, env=self.environment, input=given, capture_output=True, text=True
        )
        if done.returncode:
            raise RuntimeError(f"Annif failed:\n{done.stderr[-3000:]}")

    def suggest(self, documents, limit):
        self.run("python", "-c", _SUGGEST, str(limit), given=json.dumps(list(map(text_of, documents))))
        found = json.loads((self.folder / "suggestions.json").read_text())
        return [[self.ids[int(uri.removeprefix(_URI))] for uri in uris] for uris in found]

    @contextmanager
    def serving(self):
        """One worker, with the project loaded. Gives the URL to post `text` and `limit` to, as a form."""
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        command = [self.home / "bin" / "uvicorn", "--factory", "annif:create_app", "--log-level", "warning"]
        command += ["--host", "127.0.0.1", "--port", str(port)]
        environment = {**self.environment, "ANNIF_CONFIG": "annif.default_config.ProductionConfig"}
        with subprocess.Popen(command, cwd=self.folder, env=environment) as server:
            try:
                url = f"http://127.0.0.1:{port}/v1/projects/peer/suggest"
                _wait_for(url, server)
                yield url
            finally:
                server.terminate()


def _wait_for(url, server, seconds=300):
    deadline = time.monotonic() + seconds
    while server.poll() is None and time.monotonic() < deadline:
        try:
            httpx.post(url, data={"text": "algebra"}, timeout=seconds, trust_env=False).raise_for_status()
        except httpx.ConnectError:
            time.sleep(0.2)
        else:
            return
    raise RuntimeError("Annif's server did not start.")
