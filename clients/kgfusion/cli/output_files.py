"""The files that a command writes."""

from collections.abc import Iterable
from pathlib import Path

from kgfusion.errors import InvalidRequestError


def check_output(path: Path | None, kept: Iterable[Path | None]) -> None:
    """Call it before the work, which may take minutes. `kept` must not be overwritten."""
    if path is None:
        return
    if path.resolve() in [each.resolve() for each in kept if each]:
        raise InvalidRequestError(f"{path} is given twice, and would be overwritten. Write to another file.")
    if path.is_dir() or not path.parent.is_dir():
        raise InvalidRequestError(f"{path} cannot be written: it is a folder, or its folder does not exist.")


def write_output(path: Path | None, content: bytes) -> None:
    try:
        if path:
            path.write_bytes(content)
    except OSError as error:
        raise InvalidRequestError(f"{path} cannot be written: {error.strerror}.") from error
