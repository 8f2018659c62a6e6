"""Keeps what took long to compute, under a key made of everything that went into it."""

import hashlib
import os
import pickle
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, TypeVar, cast

from kgfusion.errors import StoreError

MAX_BYTES = 8 * 2**30
"""A few jobs of the largest size. Past this, what was used longest ago is removed."""

T = TypeVar("T")


class Cache:
    """A folder that several processes may share, and that only the server writes to."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def get(self, key: tuple[object, ...], compute: Callable[[], T]) -> T:
        """`key` holds strings, numbers and bytes, in tuples and lists."""
        name = hashlib.sha256(repr(key).encode()).hexdigest()
        if path := self.find(name):
            with suppress(OSError, EOFError, pickle.UnpicklingError), path.open("rb") as file:
                return cast(T, pickle.load(file))
        value = compute()
        with self.writing(name) as written:
            pickle.dump(value, written, pickle.HIGHEST_PROTOCOL)
        return value

    def find(self, name: str) -> Path | None:
        try:
            os.utime(self.folder / name)
        except FileNotFoundError:
            return None
        return self.folder / name

    @contextmanager
    def writing(self, name: str) -> Iterator[IO[bytes]]:
        """The entry appears whole or not at all."""
        draft = self.folder / f"draft-{uuid.uuid4()}"
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with draft.open("wb") as file:
                yield file
            draft.replace(self.folder / name)
        except OSError as error:
            raise StoreError(f"The store's cache cannot be written: {error.strerror}.") from error
        finally:
            with suppress(OSError):
                draft.unlink()
        self._trim()

    def _trim(self) -> None:
        with suppress(FileNotFoundError):  # Another process is trimming too.
            entries = [(path.stat(), path) for path in self.folder.iterdir()]
            size = 0
            for status, path in sorted(entries, key=lambda entry: -entry[0].st_mtime):
                if size > MAX_BYTES:
                    path.unlink()
                size += status.st_size
