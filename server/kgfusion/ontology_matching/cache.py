"""Keeps uploads, and what took long to compute, under a key made of everything that went into it."""

import hashlib
import os
import pickle
import shutil
import uuid
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from io import BufferedReader
from pathlib import Path
from typing import IO, Any, TypeVar, cast

from kgfusion.errors import StoreError

MAX_BYTES = 8 * 2**30
"""A few jobs of the largest size. Past this, what was used longest ago is removed."""

_DATA_TYPES = {
    "numpy": {"dtype", "ndarray"},
    "numpy._core.multiarray": {"_reconstruct", "scalar"},
    "numpy._core.numeric": {"_frombuffer"},
    "scipy.sparse._csr": {"csr_matrix"},
    "kgfusion.builders.ontologies.model": {"Concept", "Ontology"},
    "kgfusion.ontology_matching.lexicon": {"Words"},
    "kgfusion.ontology_matching.metric": {"Metric"},
    "kgfusion.ontology_matching.similarities": {"Pairs"},
}
"""What a value may hold besides plain data. A store's folder may have come from someone else."""

T = TypeVar("T")


class _DataUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if name not in _DATA_TYPES.get(module, ()):
            raise pickle.UnpicklingError(f"{module}.{name} is not data")
        return super().find_class(module, name)


class Cache:
    """A folder that several processes may share. No upload can take the name of a computed value."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def get(self, key: tuple[object, ...], compute: Callable[[], T]) -> T:
        """`key` holds strings, numbers and bytes, in tuples and lists. The archive is for its checksum."""
        name = f"value-{hashlib.sha256(repr(key).encode()).hexdigest()}"
        # Damage can raise nearly any error, and the cure is always the same.
        with suppress(Exception), zipfile.ZipFile(self._used(name)) as archive:
            if archive.testzip() is None:
                with archive.open("value") as file:
                    return cast(T, _DataUnpickler(file).load())
        value = compute()
        with (
            self._writing(name) as written,
            zipfile.ZipFile(written, "w") as archive,
            archive.open("value", "w", force_zip64=True) as file,
        ):
            pickle.dump(value, file, pickle.HIGHEST_PROTOCOL)
        return value

    def keep_upload(self, file: IO[bytes]) -> str:
        """Returns its SHA-256, in hexadecimal."""
        digest = _digest(file)
        file.seek(0)
        with self._writing(f"upload-{digest}") as kept:
            shutil.copyfileobj(file, kept)
        return digest

    def upload(self, digest: str) -> Path | None:
        """None if it is gone or damaged."""
        with suppress(OSError), (path := self._used(f"upload-{digest}")).open("rb") as file:
            if _digest(file) == digest:
                return path
        return None

    def _used(self, name: str) -> Path:
        os.utime(self._folder / name)
        return self._folder / name

    @contextmanager
    def _writing(self, name: str) -> Iterator[IO[bytes]]:
        """The entry appears whole or not at all."""
        draft = self._folder / f"draft-{uuid.uuid4()}"
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            with draft.open("wb") as file:
                yield file
            draft.replace(self._folder / name)
        except OSError as error:
            raise StoreError(f"The store's cache cannot be written: {error.strerror}.") from error
        finally:
            with suppress(OSError):
                draft.unlink()
        self._trim()

    def _trim(self) -> None:
        with suppress(FileNotFoundError):  # Another process is trimming too.
            entries = [(path.stat(), path) for path in self._folder.iterdir()]
            size = 0
            for status, path in sorted(entries, key=lambda entry: -entry[0].st_mtime):
                if size > MAX_BYTES:
                    path.unlink()
                size += status.st_size


def _digest(file: IO[bytes]) -> str:
    return hashlib.file_digest(cast(BufferedReader, file), "sha256").hexdigest()
