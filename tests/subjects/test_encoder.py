"""Sentence encoders: the real defaults, and tiny ones in folders."""

import json

import numpy as np
import pytest
from safetensors.numpy import save_file
from scipy.special import erf, softmax

from pressmark.document import Document
from pressmark.errors import InputError
from pressmark.subjects.build import build_classifier
from pressmark.subjects.encoders.encoder import unit
from pressmark.subjects.encoders.fetching import MULTILINGUAL, fetch_encoder
from pressmark.subjects.encoders.memo import VectorMemo
from pressmark.subjects.encoders.texts import shortened
from pressmark.subjects.general.data import general_vocabulary
from tests.harness.encoders import tiny_encoder
from tests.subjects.invented import SCIENCES, catalogue, classify, ids, vocabulary

WORDS = ["lava", "bread", "query", ":"]
POOLING = "1_Pooling/config.json"


@pytest.mark.parametrize("labelled", [None, catalogue(12, seed=1)])
def test_the_encoder_is_stored_apart_and_shared(encoder, reloaded, labelled):
    classifier, report = build_classifier(
        SCIENCES, encoder=VectorMemo(encoder), labelled=labelled, scheme="own"
    )
    result = classify(classifier, "The eruption of Vesuvius and its lava")
    assert (result.subjects[0].id, report["encoder"]) == ("geology", "Xenova/all-MiniLM-L6-v2")
    assert 0.2 < result.subjects[0].evidence.similarity < 1
    assert not any("network" in name for name in classifier.to_artefact().arrays)
    assert reloaded(classifier).reader.encoder is encoder
    assert classify(reloaded(classifier), "The eruption of Vesuvius and its lava") == result


def test_a_books_answer_does_not_depend_on_its_neighbours(general):
    books = catalogue(40, seed=2)
    assert [general.classify([book])[0] for book in books] == general.classify(books)


def test_a_long_record_is_shortened_to_its_opening_and_its_new_words():
    record = "The lava of Etna. 1. Introduction. 2. Lava and the ash. 3. Ash clouds, crater lakes and geysers"
    assert shortened(record, first=4, most=8) == "The lava of Etna. ash clouds crater lakes"
    assert shortened(record, first=4, most=40) == record


@pytest.mark.parametrize("text", ["xqzzy wvvk", "qwertyuiop asdfghjkl zxcvbnm", "of the and", "123 456"])
def test_nonsense_is_no_evidence_though_it_has_a_vector(general, text):
    assert classify(general, text).status == "no_evidence"


def test_the_next_version_encodes_only_new_books(encoder):
    first = VectorMemo(encoder)
    build_classifier(SCIENCES, encoder=first, labelled=catalogue(12, seed=1), scheme="own")
    second = VectorMemo(encoder, first.to_artefact())
    build_classifier(SCIENCES, encoder=second, labelled=catalogue(14, seed=1), scheme="own")
    assert (first.encoded > 12, second.encoded) == (True, 2)


@pytest.mark.parametrize(
    ("name", "files", "pooled"),
    [
        ("plain", {}, ["lava", "bread"]),
        ("first", {POOLING: {"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}}, ["lava"]),
        ("newer", {POOLING: {"pooling_mode": "cls"}}, ["lava"]),
        (
            "prompted",
            {"config_sentence_transformers.json": {"prompts": {"query": "query "}}},
            ["query", "lava", "bread"],
        ),
        ("e5-tiny", {}, ["query", ":", "lava", "bread"]),
    ],
)
def test_a_models_own_pooling_and_prefix_are_followed(tmp_path, name, files, pooled):
    vectors = tiny_encoder(tmp_path / name, WORDS, files)
    expected = unit(np.mean([vectors[word] for word in pooled], axis=0))
    assert fetch_encoder(str(tmp_path / name)).encode(["lava bread"])[0] == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({POOLING: {"pooling_mode_lasttoken": True}}, "pools by pooling_mode_lasttoken"),
        ({"modules.json": [{"type": "sentence_transformers.models.Dense"}]}, "has a Dense module"),
        ({"config.json": {"architectures": ["BertForSequenceClassification"]}}, "gives no vector"),
    ],
)
def test_a_model_that_cannot_be_followed_is_refused_by_name(tmp_path, files, reason):
    tiny_encoder(tmp_path / "odd", WORDS, files)
    with pytest.raises(InputError, match=f"odd' .*{reason}"):
        fetch_encoder(str(tmp_path / "odd"))


def test_a_folder_without_a_network_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"must hold tokenizer\.json"):
        fetch_encoder(str(tmp_path))


def test_a_converted_bert_gives_the_vectors_of_the_plain_formula(tmp_path):
    random, size = np.random.default_rng(0), 32
    shapes = {"embeddings.word_embeddings": (5, size), "embeddings.position_embeddings": (128, size)}
    shapes["embeddings.token_type_embeddings"] = (2, size)
    layer = "encoder.layer.0."
    shapes |= {
        f"{layer}attention.{name}": (size, size)
        for name in ("self.query", "self.key", "self.value", "output.dense")
    }
    shapes |= {f"{layer}intermediate.dense": (64, size), f"{layer}output.dense": (size, 64)}
    shapes |= {
        f"{name}.LayerNorm": (size,) for name in ("embeddings", f"{layer}attention.output", f"{layer}output")
    }
    weights = {f"{name}.weight": random.normal(len(shape) == 1, 0.2, shape) for name, shape in shapes.items()}
    weights |= {f"{name}.bias": random.normal(0, 0.2, shape[0]) for name, shape in shapes.items()}
    config = {"model_type": "bert", "hidden_act": "gelu", "hidden_size": size, "layer_norm_eps": 1e-12}
    config |= {"num_hidden_layers": 1, "num_attention_heads": 1}
    tiny_encoder(tmp_path, WORDS, {"config.json": config, POOLING: {"pooling_mode_mean_tokens": True}})
    (tmp_path / "model.onnx").unlink()
    save_file(
        {name: each.astype(np.float32) for name, each in weights.items()}, tmp_path / "model.safetensors"
    )

    def dense(name, x):
        return x @ weights[f"{layer}{name}.weight"].T + weights[f"{layer}{name}.bias"]

    def norm(name, x):
        standard = (x - x.mean(axis=1, keepdims=True)) / x.std(axis=1, keepdims=True)
        return standard * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    numbers = json.loads((tmp_path / "tokenizer.json").read_text())["model"]["vocab"]
    words, places, types = (
        weights[f"embeddings.{name}_embeddings.weight"] for name in ("word", "position", "token_type")
    )
    x = norm("embeddings", words[[numbers[word] for word in WORDS[:3]]] + places[:3] + types[0])
    query, key, value = (dense(f"attention.self.{name}", x) for name in ("query", "key", "value"))
    x = norm(
        f"{layer}attention.output",
        x + dense("attention.output.dense", softmax(query @ key.T / size**0.5, axis=1) @ value),
    )
    wide = dense("intermediate.dense", x)
    x = norm(f"{layer}output", x + dense("output.dense", wide * (1 + erf(wide / 2**0.5)) / 2))
    assert fetch_encoder(str(tmp_path)).encode([" ".join(WORDS[:3])])[0] @ unit(x.mean(axis=0)) > 0.999


def test_an_english_classifier_says_how_to_read_another_language(general):
    (flag, *_) = classify(general, Document(title="Brot backen", language="de")).warnings
    assert "--vocabulary general --language de" in flag.message


@pytest.mark.deployment
def test_the_multilingual_encoder_reads_a_mixed_feed():
    memo = VectorMemo(fetch_encoder(MULTILINGUAL))
    books = [
        Document(
            title="Brot backen",
            description="Sechzig Rezepte für Sauerteig, Roggenbrot und Brötchen aus dem eigenen Ofen.",
            language="de",
        ),
        Document(
            title="Faire son pain",
            description="Soixante recettes de pains au levain et de baguettes à cuire chez soi.",
            language="fr",
        ),
        Document(
            title="Slow Loaves",
            description="Sixty recipes for sourdough and rye bread to bake at home.",
            language="en",
        ),
    ]
    general, report = build_classifier(general_vocabulary(), language="de", encoder=memo)
    assert report["warnings"] == []
    assert [
        (ids(general, book, scheme="bisac")[0][:3], classify(general, book).warnings) for book in books
    ] == [("CKB", ())] * 3
    house, _ = build_classifier(
        vocabulary("k | | Kochen", "r | | Romane", "w | | Wissenschaft", language="de"), encoder=memo
    )
    assert [ids(house, book)[0] for book in books] == ["k"] * 3
