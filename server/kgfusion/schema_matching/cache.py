"""Vectors and trained classifiers on disk. Any file here may be deleted: it is made again."""

import hashlib
import json
import os
import tempfile
import zipfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from kgfusion.encoding.encoder import Encoder

Matrix = NDArray[np.float32]

KEPT_FILES = 200
"""A schema takes up to four files, of a megabyte or two each. Those used longest ago go first."""


class Cache:
    def __init__(self, encoder: Encoder, folder: Path) -> None:
        self.encoder = encoder
        self._folder = folder

    def vectors(self, texts: Sequence[str]) -> Matrix:
        distinct = {text: row for row, text in enumerate(dict.fromkeys(texts))}
        (vectors,) = self.arrays(list(distinct), lambda: [self.encoder.encode(list(distinct))])
        return vectors[[distinct[text] for text in texts]]

    def arrays(self, key: object, make: Callable[[], Sequence[Matrix]]) -> Sequence[Matrix]:
        """What `make` gave when it was last called for this JSON key and this model."""
        path = self._folder / f"{hashlib.sha256(self._model + json.dumps(key).encode()).hexdigest()}.npz"
        with suppress(OSError, ValueError, EOFError, zipfile.BadZipFile), path.open("rb") as file:
            found = list(np.load(file).values())
            os.utime(path)
            return found
        made = make()
        with suppress(OSError):  # A full or read-only disk costs time, and nothing else.
            self._save(path, made)
        return made

    @cached_property
    def _model(self) -> bytes:
        """A store that holds no source yet may be opened with another model, which this tells apart."""
        return self.encoder.encode(["model"]).tobytes()

    def _save(self, path: Path, arrays: Sequence[Matrix]) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=self._folder, delete=False) as file:
            np.savez(file, *arrays)
        Path(file.name).replace(path)
        for old in sorted(self._folder.iterdir(), key=lambda each: each.stat().st_mtime)[:-KEPT_FILES]:
            old.unlink()
