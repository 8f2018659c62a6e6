"""Temporary folders that a killed process does not leave behind for good.

A folder's owner holds a lock in it, which the system releases however the owner ends. Whoever can take that
lock may delete the folder.
"""

import fcntl
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from kgfusion.errors import StoreError

_PREFIX, _LOCK = "kgfusion-scratch-", "lock"
# Made once the lock is held, so that a folder is never taken from an owner who is about to lock it.
_CONTENT = "content"


def no_room(cause: object) -> StoreError:
    return StoreError(
        f"The server cannot write to its temporary folder: {cause}. "
        "Free some space there, or set TMPDIR to another folder."
    )


@contextmanager
def scratch_folder(parent: Path | None = None) -> Iterator[Path]:
    """An empty folder that only this user can enter, deleted when the block ends."""
    sweep(parent)
    with ExitStack() as held:
        try:
            folder = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=parent))
            held.callback(shutil.rmtree, folder, ignore_errors=True)
            fcntl.flock(held.enter_context((folder / _LOCK).open("w")), fcntl.LOCK_EX)
            held.callback(shutil.rmtree, folder / _CONTENT, ignore_errors=True)
            (folder / _CONTENT).mkdir(0o700)
        except OSError as error:
            raise no_room(error.strerror) from error
        yield folder / _CONTENT


def sweep(parent: Path | None = None) -> None:
    """Deletes the folders of processes that have died."""
    with suppress(OSError):  # There may be no temporary folder at all.
        for folder in (parent or Path(tempfile.gettempdir())).glob(f"{_PREFIX}*"):
            with suppress(OSError):  # It is in use, or another user's.
                if not folder.is_symlink() and (folder / _CONTENT).is_dir():
                    with (folder / _LOCK).open("a") as lock:
                        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                        shutil.rmtree(folder)
