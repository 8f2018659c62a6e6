"""Which name a file gets, and which stored file it replaces."""

from collections.abc import Collection
from dataclasses import astuple

from kgfusion.builders.formats import stem
from kgfusion.builders.graph import ReadOptions
from kgfusion.errors import NameTakenError
from kgfusion.store.rows import File


def place(files: Collection[File], filename: str, origin: str, name: str) -> tuple[str, File | None]:
    """The name to store a file under, and the file that it replaces."""
    by_name = {file.name: file for file in files}
    same = next((file for file in files if origin and file.origin == origin), None)
    if name:
        if same and name in by_name and by_name[name] is not same:
            raise NameTakenError(
                f"{filename} is already loaded as '{same.name}', and '{name}' is another file. "
                "Remove one first."
            )
        return name, by_name.get(name, same)
    if same:
        return same.name, same
    name = stem(filename)
    if name in by_name and by_name[name].filename != filename:
        name = filename  # films.csv and films.json are two sources.
    if name in by_name:
        raise NameTakenError(
            f"{filename}: another file is already loaded as '{name}'. "
            f"Give --name {name} to replace it, or another --name to keep both."
        )
    return name, None


def kept_options(options: ReadOptions, replaced: File | None) -> ReadOptions:
    """A replacement keeps the key and the source column, but not the encoding: saving a file changes it."""
    if replaced is None:
        return options
    key, source_column, _ = astuple(replaced.options)
    return ReadOptions(options.key or key, options.source_column or source_column, options.encoding)
