import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from kgfusion.encoding.encoder import DEFAULT_MODEL, Encoder, load_encoder
from kgfusion.encoding.model_files import download_onnx_model
from kgfusion.errors import ModelError

TEXTS = ["NYC", "New York City", "a recipe for lentil soup with smoked paprika", "Oslo", "東京"]


@pytest.fixture(scope="module")
def encoder() -> Encoder:
    return load_encoder(DEFAULT_MODEL)


def test_cosine_follows_meaning(encoder: Encoder) -> None:
    nyc, city, soup, *_ = encoder.encode(TEXTS)
    assert nyc @ city == pytest.approx(0.90, abs=0.03)
    assert nyc @ soup < 0.2


def test_any_text_gives_a_unit_row(encoder: Encoder) -> None:
    vectors = encoder.encode(["", " ", "\0", "\ud800", "word " * 5000])
    assert (vectors.shape, vectors.dtype) == ((5, 384), np.float32)
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)


def test_no_texts_give_no_rows(encoder: Encoder) -> None:
    assert encoder.encode([]).shape == (0, 384)


def test_rows_keep_their_order_across_batches(encoder: Encoder) -> None:
    alone = np.vstack([encoder.encode([text]) for text in TEXTS])
    nearest = (encoder.encode(TEXTS * 200) @ alone.T).argmax(axis=1)
    assert nearest.tolist() == [0, 1, 2, 3, 4] * 200


def test_a_text_alone_gives_the_same_vector_in_any_encoder_and_thread(encoder: Encoder) -> None:
    fresh = load_encoder(DEFAULT_MODEL)
    with ThreadPoolExecutor(4) as pool:
        vectors = list(pool.map(lambda text: fresh.encode([text]), TEXTS * 4))
    assert np.array_equal(vectors, [encoder.encode([text]) for text in TEXTS * 4])


def test_a_folder_serves_the_same_model(encoder: Encoder, tmp_path: Path) -> None:
    for file in download_onnx_model(DEFAULT_MODEL):
        shutil.copy(file, tmp_path)
    assert np.array_equal(load_encoder(str(tmp_path)).encode(TEXTS), encoder.encode(TEXTS))


def test_a_cached_model_needs_neither_the_hub_client_nor_torch() -> None:
    download_onnx_model(DEFAULT_MODEL)
    script = (
        "import json, sys; from kgfusion.encoding.encoder import *;"
        "load_encoder(DEFAULT_MODEL).encode(['a']); print(json.dumps(list(sys.modules)))"
    )
    imported = json.loads(subprocess.check_output([sys.executable, "-c", script]))
    assert not {"huggingface_hub", "torch"} & set(imported)


def test_offline_with_nothing_cached_says_what_to_do(tmp_path: Path) -> None:
    script = "from kgfusion.encoding.encoder import *; load_encoder(DEFAULT_MODEL).encode(['a'])"
    offline = {**os.environ, "HF_HUB_CACHE": str(tmp_path), "HF_HUB_OFFLINE": "1"}
    failure = subprocess.run(
        [sys.executable, "-c", script], env=offline, capture_output=True, text=True
    ).stderr
    assert f"ModelError: The embedding model '{DEFAULT_MODEL}' could not be loaded" in failure
    assert "give a folder" in failure


def test_a_damaged_model_fails_on_use_and_loads_once_mended(tmp_path: Path) -> None:
    files = download_onnx_model(DEFAULT_MODEL)
    shutil.copy(files.tokenizer, tmp_path)
    (tmp_path / "model.onnx").write_text("not a model")
    damaged = load_encoder(str(tmp_path))
    with pytest.raises(ModelError, match="could not be loaded"):
        damaged.encode(["a"])
    shutil.copy(files.weights, tmp_path / "model.onnx")
    assert damaged.encode(["a"]).shape == (1, 384)


def test_sentence_transformers_serves_other_names_and_agrees_with_int8(encoder: Encoder) -> None:
    full = load_encoder("sentence-transformers/all-MiniLM-L6-v2")
    assert (full.encode(TEXTS) * encoder.encode(TEXTS)).sum(axis=1).min() > 0.97
    assert full.encode([]).shape == (0, 384)
