"""Finds a table's columns by the headings that people give them."""

from collections.abc import Mapping, Sequence

from kgfusion.builders.field_words import words


def find_headings(header: Sequence[str], usual: Mapping[str, str]) -> dict[str, int]:
    """The position of each part that the header has.

    `usual` lists each part's headings, the likeliest first, in lower case and run together. Earlier parts
    choose first.
    """
    # Under a heading that spans several columns, a name comes as `Details.table`.
    free = {
        "".join(words(cell.rstrip(".").rpartition(".")[2])): at
        for at, cell in reversed(list(enumerate(header)))
    }
    found = {}
    for part, headings in usual.items():
        if heading := next((each for each in headings.split() if each in free), None):
            found[part] = free.pop(heading)
    return found
