"""Decides which readings of one item are the same value."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from itertools import islice
from typing import NamedTuple, TypeVar

from kgfusion.values.moments import Moment, may_coincide
from kgfusion.values.names import Name, remnants, repeats, same_person
from kgfusion.values.quantities import Quantity
from kgfusion.values.reading import Reading
from kgfusion.values.style import Kind
from kgfusion.values.text import text_key

Form = Name | Moment | str
_F = TypeVar("_F", Name, Moment)

_MOST_COMPARED = 16  # Clusters tried per index entry, and members per cluster. Keeps large items linear.
_CLEAR_LEAD = 4  # A vague form that fits several values joins one with this many times the others' claims.


class Merged(NamedTuple):
    """The form that stands for each form's value, and the values that a too vague form could be."""

    heads: dict[Form, Form]
    candidates: dict[Form, list[Form]]


def form_of(reading: Reading) -> Form:
    """What a reading is compared by. Readings of one form are always one value."""
    return reading.meaning if isinstance(reading.meaning, Name | Moment) else reading.key


def merge(cells: Sequence[Sequence[Reading]], claims: Mapping[Form, int]) -> Merged:
    """Merge the forms in `claims`, which counts the claims of each. `cells` are what was listed together."""
    merged = Merged({form: form for form in claims}, {})
    if len(claims) < 2:
        return merged
    names = [form for form in claims if isinstance(form, Name)]
    moments = [form for form in claims if isinstance(form, Moment)]
    if len(names) > 1:
        _merge_names(names, cells, claims, merged)
    if len(moments) > 1:
        moments.sort(key=lambda m: (m.minute is None, m[:3].count(None), -claims[m], m.key, m.second is None))
        _cluster(moments, claims, merged, _moment_entries, may_coincide)
    if len(names) + len(moments) < len(claims):
        for form in [form for form in claims if not isinstance(form, str)]:
            if _identity(form) in claims:
                merged.heads[_identity(form)] = merged.heads[form]
        _merge_keys([reading for readings in cells for reading in readings], merged)
    return merged


def _merge_names(
    names: list[Name], cells: Sequence[Sequence[Reading]], claims: Mapping[Form, int], merged: Merged
) -> None:
    lists: dict[Form, set[int]] = {name: set() for name in names}
    for place, readings in enumerate(cells):
        for reading in readings if len(readings) > 1 else ():
            lists.setdefault(form_of(reading), set()).add(place)

    def alike(a: Name, b: Name) -> bool:
        """Names that one source lists side by side are two people, unless one only repeats the other."""
        return same_person(a, b) and (lists[a].isdisjoint(lists[b]) or len(a.words) == 1 or repeats(a, b))

    names.sort(key=lambda name: (len(name.spelled) < 2, len(name.words) < 2, -claims[name], name))
    _cluster(names, claims, merged, _name_entries, alike)


def _name_entries(name: Name) -> tuple[Iterable[Hashable], Iterable[Hashable]]:
    entries = (name.key, "".join(name.words), *name.spelled)
    return entries, (*entries, *remnants(name))


def _moment_entries(moment: Moment) -> tuple[Iterable[Hashable], Iterable[Hashable]]:
    """A moment seeks by its finest part, and is filed under all, since the finest moments come first."""
    year, month, day, minute = moment[:4]
    filed: list[Hashable] = [("year", year), (year, month, None), (None, month, day), (year, month, day)]
    if minute is None:
        return [(year, month, day) if month else ("year", year)], filed
    timed: list[Hashable] = [moment[:4], minute]
    if (instant := moment.instant) is not None:
        timed.append(instant)
    return timed, filed + timed


def _cluster(
    forms: Sequence[_F],
    claims: Mapping[Form, int],
    merged: Merged,
    entries: Callable[[_F], tuple[Iterable[Hashable], Iterable[Hashable]]],
    alike: Callable[[_F, _F], bool],
) -> None:
    """Taking the fullest forms first, join each to the cluster all of whose members it is like."""
    members: dict[_F, list[_F]] = {}
    heads: dict[_F, _F] = {}
    twins: dict[str, _F] = {}
    weight: Counter[_F] = Counter()
    index: dict[Hashable, dict[_F, None]] = {}
    for form in forms:
        sought, filed = entries(form)
        twin = twins.setdefault(_identity(form), form)
        if twin != form:
            sought = ()
        near = {
            head: None for entry in sought if entry in index for head in islice(index[entry], _MOST_COMPARED)
        }
        # A lone word need fit only one spelling, and rules nothing out: "Ida" and "Berg" may be one.
        lone = isinstance(form, Name) and len(form.words) == 1
        enough = any if lone else all
        fits = [
            head for head in near if enough(alike(form, other) for other in members[head][:_MOST_COMPARED])
        ]
        fits.sort(key=weight.__getitem__, reverse=True)
        if len(fits) > 1 and weight[fits[0]] < _CLEAR_LEAD * weight[fits[1]]:
            merged.candidates[form] = list(fits)
            fits = []
        head = heads[form] = fits[0] if fits else heads.get(twin, form)
        if head == form or not lone:
            members.setdefault(head, []).append(form)
        weight[head] += claims[form]
        for entry in filed:
            index.setdefault(entry, {})[head] = None
    merged.heads.update(heads.items())


def _identity(form: Name | Moment) -> str:
    """Forms with one identity are one value: they differ only in word order, or in a written :00."""
    return form.full_key if isinstance(form, Name) else form.key


def _merge_keys(readings: Sequence[Reading], merged: Merged) -> None:
    """Join "Berg, Ida" to "Ida Berg", and a bare 120 to "120 min" if no other unit goes with 120."""
    by_figure: dict[Hashable, set[str]] = {}
    for reading in readings:
        if isinstance(reading.meaning, Quantity) and reading.meaning.unit:
            by_figure.setdefault(reading.meaning.figure, set()).add(reading.key)
            if reading.meaning.unit == "%":  # A spreadsheet keeps 12.5% as 0.125.
                by_figure.setdefault(reading.meaning.figure / 100, set()).add(reading.key)
    for reading in readings:
        if isinstance(reading.meaning, Quantity) and not reading.meaning.unit:
            keys = by_figure.get(reading.meaning.figure, set())
            if len(keys) == 1:
                merged.heads[reading.key] = min(keys)
        elif reading.kind is Kind.TEXT and reading.text.count(",") == 1:
            last, first = reading.text.split(",")
            turned = text_key(f"{first} {last}")
            if turned in merged.heads:
                merged.heads[reading.key] = merged.heads[turned]
