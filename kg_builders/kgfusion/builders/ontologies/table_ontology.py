"""Taxonomies kept as tables: a row for each concept, or for each path from the top."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple
from urllib.parse import quote

from kgfusion.builders.graph import ReadError, ReadReport
from kgfusion.builders.ontologies.model import Draft, Ontology, assemble, check_size
from kgfusion.builders.tables import Row, Table

# Headers are compared in lower case with only their letters and digits. Earlier patterns are preferred.
_PARENTS = (r".*(parent|broader|superclass|subclassof).*", "isa")
_SYNONYMS = (r".*(synonym|alias|altlabel|hiddenlabel|alternat).*",)
_LEVELS = (r"(level|tier|category|l)\d+(name|label|title)?", r"(sub)*category")
_IDS = (r".*(uri|iri)", "id|identifier", r"(?!.*(valid|paid|hybrid)$).*(id|identifier)", r".*(code|notation)")
_LABELS = (r"pref(erred)?(label|term|name).*", "label|name|title|term", r".*(label|name|title|term)(en)?")
_LABELS_FAILING_THOSE = ("concept|class|category|path|child|subclass|narrower", "description")
_PATHS = (r".*(path|breadcrumbs?)", "hierarchy")
_DEPRECATED = ("(is)?(obsolete|deprecated)",)
_DEFINITIONS = (r".*definition", r".*description", "scopenote|comment|notes?")
_CODES = (r".*(code|notation)",)

_NO_PARENT = ("", "-", "0", "none", "null", "n/a", "na", "nan")
_ITEMS = re.compile(r"[\r\n|;]")
STEP = " > "
_ABSOLUTE = re.compile(r"(\w+://|urn:)\S+")


class _Columns(NamedTuple):
    id: list[int]
    label: list[int]
    levels: list[int]
    synonyms: list[int]
    definitions: list[int]
    parents: list[int]
    code: list[int]
    deprecated: list[int]
    path: list[int]


def read(tables: Iterable[Table], name: str, report: ReadReport, language: str) -> Ontology:
    """Identifiers that are not IRIs become `urn:kgfusion:NAME:ID`."""
    namespace = f"urn:kgfusion:{quote(name, safe='')}:"
    drafts: dict[str, Draft] = {}
    codes: dict[str, str] = {}
    named_by_label = False

    def iri(key: str) -> str:
        return key if _ABSOLUTE.fullmatch(key) else namespace + quote(key, safe="")

    for table in tables:
        columns = _columns(table.header, language)
        for cells in _filled_down(table.rows, columns.levels):
            ids, labels, levels, synonyms, definitions, parents, code, deprecated, paths = (
                [cells[n] for n in group if cells[n]] for group in columns
            )
            if any(flag.casefold() in ("true", "yes", "1") for flag in deprecated):
                report.skipped["deprecated concepts"] += 1
                continue
            path = _steps([cell for cell in paths if STEP in cell] or levels)
            if (own := _steps(labels)) != path[-len(own) :]:
                path += own
            if not path:
                report.skipped["rows with no label"] += 1
                continue
            key = iri(ids[0] if ids else STEP.join(path))
            draft = drafts.setdefault(key, Draft([path[-1]]))
            draft.names += [path[-1], *(item for cell in synonyms for item in _ITEMS.split(cell))]
            draft.definition = draft.definition or next(iter(definitions), "")
            draft.parents += [item.strip() for cell in parents for item in _ITEMS.split(cell)]
            draft.parents += [STEP.join(path[:-1])] if path[1:] else []
            named_by_label |= not ids
            for alias in (*ids[:1], *code[:1], *([STEP.join(path)] if path[1:] or not ids else [])):
                codes.setdefault(alias, key)
            check_size(len(drafts))
    _add_missing_steps(drafts, codes, namespace)
    if named_by_label:
        _add_missing_parents(drafts, codes, namespace)
    _link(drafts, codes, report.skipped)
    return assemble(drafts, report.format, (), report.skipped)


def _filled_down(rows: Iterable[Row], levels: Sequence[int]) -> Iterator[list[str]]:
    """In an outline, or under merged cells, the upper levels are written only where they change."""
    above: list[str] = []
    for cells, _ in rows:
        if first := next((depth for depth, n in enumerate(levels) if cells[n]), 0):
            above = [above[n] if above and n in levels[:first] else cell for n, cell in enumerate(cells)]
        else:
            above = cells
        yield above


def _steps(cells: Iterable[str]) -> list[str]:
    return [step.strip() for cell in cells for step in cell.split(STEP)]


def _columns(header: Sequence[str], language: str) -> _Columns:
    free = {n: re.sub(r"[\W_]", "", name.casefold()) for n, name in enumerate(header)}

    def take(patterns: Sequence[str], most: int | None = None) -> list[int]:
        found = [n for pattern in patterns for n, name in free.items() if re.fullmatch(pattern, name)]
        taken = list(dict.fromkeys(found))[:most]
        for n in taken:
            del free[n]
        return taken

    parents, synonyms = take(_PARENTS), take(_SYNONYMS)
    steps = [n for n, name in free.items() if any(re.fullmatch(level, name) for level in _LEVELS)]
    levels = sorted(take(_LEVELS)) if steps[1:] else []
    ids, code = take(_IDS, 1), take(_CODES, 1)
    label = take([f".*(label|name|title|term){re.escape(language)}", *_LABELS], 1)
    if not levels:
        levels = take(["category"]) if label and not parents else []
        label = label or take(_LABELS_FAILING_THOSE, 1)
    if not (label or levels):
        raise ReadError(
            f"none of its columns ({', '.join(header)}) names the concepts; head one `label` or `name`"
        )
    path = [] if parents else take(_PATHS, 1)
    return _Columns(ids, label, levels, synonyms, take(_DEFINITIONS), parents, code, take(_DEPRECATED), path)


def _add_missing_steps(drafts: dict[str, Draft], codes: dict[str, str], namespace: str) -> None:
    """The upper steps of a path are concepts too, whether or not they have rows."""
    labels = {draft.names[0]: key for key, draft in drafts.items() if not draft.parents}
    for path in [code for code in codes if STEP in code]:
        while (path := path.rpartition(STEP)[0]) and path not in codes:
            above, _, label = path.rpartition(STEP)
            codes[path] = labels.get(path) or namespace + quote(path, safe="")
            drafts.setdefault(codes[path], Draft([label], parents=[above] if above else []))


def _add_missing_parents(drafts: dict[str, Draft], codes: dict[str, str], namespace: str) -> None:
    """Where concepts have only names, naming a parent is enough to make it one."""
    named = {*_NO_PARENT, *(draft.names[0].casefold() for draft in drafts.values())}
    for parent in [parent for draft in drafts.values() for parent in draft.parents]:
        if parent not in codes and parent.casefold() not in named:
            named.add(parent.casefold())
            drafts[namespace + quote(parent, safe="")] = Draft([parent])


def _link(drafts: dict[str, Draft], codes: dict[str, str], skipped: Counter[str]) -> None:
    """Finds each parent by its identifier, code, path or label. If none is given, codes imply them."""
    if not any(draft.parents for draft in drafts.values()):
        for code, key in codes.items():
            drafts[key].parents += [codes[above] for above in _codes_above(code) if above in codes][:1]
        return
    holders = Counter(draft.names[0].casefold() for draft in drafts.values())
    labels = {label: key for key, draft in drafts.items() if holders[label := draft.names[0].casefold()] == 1}

    def find(parent: str) -> str | None:
        # A column of numbers with gaps is often saved as 1.0, 2.0.
        return codes.get(parent) or labels.get(parent.casefold()) or codes.get(parent.removesuffix(".0"))

    for draft in drafts.values():
        found = list(filter(None, map(find, draft.parents)))
        skipped["links to parents that have no row, or several"] += bool(draft.parents) and not found
        draft.parents = found


def _codes_above(code: str) -> list[str]:
    """`2654.1.7` lies under `2654.1`, and `11-1011.03` under `11-1011.00`. Row numbers imply nothing."""
    stem, dot, last = code.rpartition(".")
    return [stem, f"{stem}.{'0' * len(last)}"] if dot and last.isdigit() else []
