"""How vectors are stored, and the FAISS index over the names' signs."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice

import faiss
import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]

# Rows read at a time while the index is built.
_BATCH = 50_000


def pack(vector: Vectors) -> bytes:
    """The vector's direction in int8, which keeps its cosines to three decimals."""
    return bytes(np.rint(vector * (127 / (np.abs(vector).max() or 1))).astype(np.int8).tobytes())


def unpack(blobs: Sequence[bytes]) -> Vectors:
    """One unit row for each of one or more blobs."""
    rows = np.frombuffer(b"".join(blobs), np.int8).reshape(len(blobs), -1).astype(np.float32)
    rows /= np.sqrt(np.einsum("ij,ij->i", rows, rows))[:, None].clip(min=1)
    return rows


def signs(vectors: Vectors) -> NDArray[np.uint8]:
    return np.packbits(vectors > 0, axis=-1)


class NameIndex:
    """Finds the names whose vectors have nearly the same signs. It is never changed once built."""

    def __init__(self, rows: Iterable[tuple[int, bytes]]) -> None:
        self._index: faiss.IndexBinaryFlat | None = None
        ids = [np.empty(0, np.int64)]
        remaining = iter(rows)
        while batch := list(islice(remaining, _BATCH)):
            codes = np.frombuffer(b"".join(code for _, code in batch), np.uint8).reshape(len(batch), -1)
            if self._index is None:
                self._index = faiss.IndexBinaryFlat(8 * codes.shape[1])
            self._index.add(codes)
            ids.append(np.array([name for name, _ in batch]))
        self._ids = np.concatenate(ids)

    def nearest(self, vectors: Vectors, count: int) -> list[list[int]]:
        """For each vector, the ids of up to `count` names."""
        if self._index is None:
            return [[] for _ in vectors]
        faiss.omp_set_num_threads(1)  # Per thread. Idle OpenMP workers would spin against other questions.
        _, positions = self._index.search(signs(vectors), min(count, len(self._ids)))
        nearest: list[list[int]] = self._ids[positions].tolist()
        return nearest


def nearest_texts(stored: Mapping[str, bytes]) -> Callable[[Vectors, int], list[str]]:
    """An exact search, for one vector at a time, among one or more packed vectors."""
    texts, vectors = list(stored), unpack(list(stored.values()))
    index = faiss.IndexFlatIP(vectors.shape[1])
    index.add(vectors)
    return lambda vector, count: [texts[i] for i in index.search(vector, min(count, len(texts)))[1][0]]
