"""A mean-pooled transformer on ONNX Runtime.

Texts of equal token length are run together, so that no work goes into padding. Each batch runs on one thread
and batches run side by side, which leaves no pool to spin in an idle server. An int8 model scales its
activations per batch: a vector varies a little with the texts beside it, and a text encoded alone always
gives the same one.
"""

import os
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

# ONNX Runtime reports usage to its maker over the network unless this is set before it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from kgfusion.encoding.model_files import OnnxFiles

# The length that the default model was trained on.
_MAX_TOKENS = 128
# Throughput is level from 128 to 1,024 tokens a batch, and falls beyond.
_BATCH_TOKENS = 512
_ERRORS_ONLY = 3


class OnnxEncoder:
    """A model whose first output holds one vector per token."""

    def __init__(self, files: OnnxFiles) -> None:
        self._tokenizer = Tokenizer.from_file(str(files.tokenizer))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MAX_TOKENS)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = _ERRORS_ONLY
        self._session = onnxruntime.InferenceSession(files.weights, options, ["CPUExecutionProvider"])
        self._inputs = [node.name for node in self._session.get_inputs()]
        self._output = self._session.get_outputs()[0]

    def encode(self, texts: Sequence[str]) -> NDArray[np.float32]:
        tokens = [self._tokenizer.encode(text).ids for text in texts]
        vectors = np.empty((len(texts), self._output.shape[-1]), np.float32)

        def fill(rows: list[int]) -> None:
            vectors[rows] = self._embed(np.array([tokens[row] for row in rows], np.int64))

        batches = _equal_length_batches(tokens)
        if len(batches) == 1:
            fill(batches[0])
        else:
            with ThreadPoolExecutor(_cores()) as pool:
                list(pool.map(fill, batches))
        return vectors

    def _embed(self, ids: NDArray[np.int64]) -> NDArray[np.float32]:
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        (hidden,) = self._session.run([self._output.name], {name: feed[name] for name in self._inputs})
        pooled: NDArray[np.float32] = hidden.sum(axis=1)
        pooled /= np.linalg.norm(pooled, axis=1, keepdims=True)
        return pooled


def _equal_length_batches(tokens: Sequence[Sequence[int]]) -> list[list[int]]:
    by_length = defaultdict(list)
    for row, ids in enumerate(tokens):
        by_length[len(ids)].append(row)
    batches = []
    for length, rows in by_length.items():
        size = _BATCH_TOKENS // length
        batches += [rows[start : start + size] for start in range(0, len(rows), size)]
    return batches


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
