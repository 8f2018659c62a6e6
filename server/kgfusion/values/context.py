"""Reads the cells of one item together, so that each settles what another leaves open."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import groupby

from kgfusion.values.ambiguity import settle_numbers_among_dates, settle_orders
from kgfusion.values.lists import split_list
from kgfusion.values.name_runs import KnownNames, glued_words, may_be_several
from kgfusion.values.names import Name
from kgfusion.values.reading import Reading, read, read_mention, read_names
from kgfusion.values.style import Kind, Style
from kgfusion.values.text import text_key

Cell = tuple[str, Style]
Readings = tuple[Reading, ...]

_WRITTEN_IN_DIGITS = (Kind.TIME, Kind.CODE, Kind.BOOLEAN)


def read_together(cells: Mapping[Cell, int]) -> list[Readings]:
    """The values in each distinct cell, given how many claims there are of each."""
    kinds: Counter[Kind] = Counter()
    for (_, style), claims in cells.items():
        kinds[style.kind] += claims
    if len(kinds) > 1:
        ranked = sorted(kinds.keys() - {Kind.TEXT}, key=lambda kind: (-kinds[kind], kind))
        found = [read(text, _borrowed(text, style, ranked)) for text, style in cells]
    else:
        found = [read(text, style) for text, style in cells]
    present = {reading.kind for readings in found for reading in readings}
    if Kind.PERSON in present:
        found = _split_runs(_unglue(found))
    if Kind.TIME in present:
        found = settle_numbers_among_dates(found)
    if len(found) > 1 and any(reading.swapped for readings in found for reading in readings):
        found = settle_orders(found)
    if Kind.TEXT in present and len(found) > 1:
        found = _split_attested_lists(found)
    return found


def _borrowed(text: str, style: Style, ranked: Sequence[Kind]) -> Style:
    """A field too small to show its kind takes the kind of the fields that it is fused with."""
    kind = style.kind
    if kind is Kind.TEXT:
        kind = ranked[0]
    elif kind is Kind.NUMBER and text.strip().isdecimal():
        kind = next((other for other in ranked if other in _WRITTEN_IN_DIGITS), kind)
    elif kind is Kind.CODE and Kind.COUNTRY in ranked:
        kind = Kind.COUNTRY
    return style if kind is style.kind else replace(style, kind=kind, separators="")


def _names(found: list[Readings]) -> set[Name]:
    return {r.meaning for readings in found for r in readings if isinstance(r.meaning, Name)}


def _unglue(found: list[Readings]) -> list[Readings]:
    """Read "REYES, OMARLUND, MEI" again, now that other claims show where OMAR ends."""
    names = _names(found)
    glued = glued_words(names) if len(names) > 2 else {}
    if not glued:
        return found
    return [
        tuple(
            reading
            for origin, run in groupby(readings, key=lambda reading: reading.origin)
            for reading in (read_names(origin, glued) if origin else run)
        )
        for readings in found
    ]


def _split_runs(found: list[Readings]) -> list[Readings]:
    if not any(may_be_several(reading.mention) for readings in found for reading in readings):
        return found
    known = KnownNames(_names(found))

    def split(reading: Reading) -> list[Reading]:
        pieces = known.split(reading.mention) if may_be_several(reading.mention) else []
        return [read_mention(reading.origin, piece) for piece in pieces] if len(pieces) > 1 else [reading]

    return [tuple(name for reading in readings for name in split(reading)) for readings in found]


def _split_attested_lists(found: list[Readings]) -> list[Readings]:
    """Split "Drama, Crime" if another cell lists two of its parts, or gives them in another order."""
    parts = {
        reading.text: items
        for readings in found
        for reading in readings
        if reading.kind is Kind.TEXT and len(items := split_list(reading.text, ",/")) > 1
    }
    if not parts:
        return found
    listed = {reading.key for readings in found if len(readings) > 1 for reading in readings}
    keys = {text: tuple(map(text_key, items)) for text, items in parts.items()}
    orders = Counter(frozenset(order) for order in set(keys.values()))

    def split(reading: Reading) -> Readings:
        order = frozenset(keys.get(reading.text, ()))
        if len(order & listed) < 2 and orders[order] < 2:
            return (reading,)
        return tuple(value for item in parts[reading.text] for value in read(item, Style()))

    return [tuple(value for reading in readings for value in split(reading)) for readings in found]
