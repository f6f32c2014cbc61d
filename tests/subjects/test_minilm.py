"""The default encoder's own kernels, against the plain formulas and against onnxruntime."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from pressmark.subjects.encoders.encoder import MAX_TOKENS, unit
from pressmark.subjects.encoders.minilm import CHECKSUM, instructions
from pressmark.subjects.encoders.minilm.network import MiniLm
from pressmark.subjects.encoders.minilm.products import multiply_levels, packed, quantise
from pressmark.subjects.encoders.minilm.weights import Dense
from pressmark.subjects.encoders.networks import in_onnxruntime
from tests.benchmarks.annif_peer import text_of
from tests.subjects.invented import catalogue

needs_avx2 = pytest.mark.skipif(not instructions.are_available(), reason="the processor lacks AVX2")


@pytest.fixture(scope="module")
def network(encoder):
    return encoder.stored.arrays["network"].tobytes()


@pytest.fixture(scope="module")
def texts(encoder):
    """The pieces of texts of every length."""
    pieces = encoder.pieces(" ".join(map(text_of, catalogue(30, seed=1))))
    assert len(pieces) == MAX_TOKENS
    return [np.array([*pieces[:length], pieces[-1]]) for length in range(1, MAX_TOKENS)]


def test_the_kernels_are_for_the_default_encoder(encoder):
    assert encoder.checksum == CHECKSUM


@needs_avx2
@pytest.mark.parametrize("rows", [1, 6, 7, 47])
def test_a_quantised_product_is_that_of_the_rounded_values(rows):
    random = np.random.default_rng(rows)
    values = random.normal(1, 2, (rows, 64)).astype(np.float32)
    matrix = random.integers(-64, 65, (64, 128), np.int8)
    scales, bias = random.random((2, 128), np.float32)
    levels, products = np.zeros(48 * 64 // 4, np.int32), np.zeros((48, 128), np.float32)

    step, zero = scale = quantise(values.ravel(), values.size, levels)
    dense = Dense(packed(matrix), matrix.sum(axis=0, dtype=np.int32), scales, bias)
    multiply_levels(levels, tuple(map(np.float32, scale)), rows, dense, products.ravel())

    rounded = (levels.view(np.uint8).reshape(48, 64)[:rows].astype(float) - zero) * step
    assert step == pytest.approx(np.ptp(values) / 255)
    assert rounded == pytest.approx(values, abs=0.501 * step)
    assert products[:rows] == pytest.approx(rounded @ matrix * scales + bias, abs=1e-3)


@needs_avx2
def test_vectors_are_onnxruntimes_at_every_length(network, texts):
    """One value that rounds the other way changes the layers after it. Short texts mostly have none."""
    ours, theirs = MiniLm(network), in_onnxruntime(network)
    cosines = np.array([unit(ours(each).mean(axis=0)) @ unit(theirs(each).mean(axis=0)) for each in texts])
    assert cosines.min() > 0.985
    assert np.median(cosines) > 0.997
    assert np.median(cosines[:12]) > 0.99999


@needs_avx2
def test_a_vector_does_not_depend_on_the_texts_before_or_beside_it(network, texts):
    run = MiniLm(network)
    alone = list(map(run, texts))
    with ThreadPoolExecutor(4) as threads:
        together = list(threads.map(run, texts[::-1]))[::-1]
    assert all(map(np.array_equal, alone, together))


@needs_avx2
def test_a_processor_with_only_avx2_gives_the_same_bits(network, texts, tmp_path):
    (tmp_path / "network").write_bytes(network)
    np.save(tmp_path / "pieces", texts[-1])
    program = (
        "import numpy, pathlib; from pressmark.subjects.encoders.minilm.network import MiniLm;"
        "numpy.save('vectors', MiniLm(pathlib.Path('network').read_bytes())(numpy.load('pieces.npy')))"
    )
    older = {
        "NUMBA_CPU_NAME": "haswell",
        "NUMBA_CPU_FEATURES": "+avx2,+fma",
        "NUMBA_CACHE_DIR": str(tmp_path),
    }
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, env=os.environ | older, check=True)
    assert np.array_equal(np.load(tmp_path / "vectors.npy"), MiniLm(network)(texts[-1]))
