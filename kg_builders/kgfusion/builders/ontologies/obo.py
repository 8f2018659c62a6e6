"""The OBO flat file format, versions 1.2 and 1.4."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from kgfusion.builders.graph import ReadError
from kgfusion.builders.ontologies.model import OBO, Draft, Ontology, assemble, check_size

_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*+)"\s*(\w*)')
_BEFORE_REMARKS = re.compile(r"(?:[^\\!{]|\\.|(?<!\s)[!{])*+")
_ESCAPES = {"n": " ", "t": " ", "W": " "}
_SYNONYMS = ("synonym", "exact_synonym", "related_synonym")

Tag = tuple[str, str, str]
"""Its name, its value and its place."""


def read(lines: Iterable[str]) -> Ontology:
    stanzas = _stanzas(lines)
    _, header = next(stanzas)
    spaces = {
        words[0]: words[1] for tag, value, _ in header if tag == "idspace" and (words := value.split())[1:]
    }
    own = next((value for tag, value, _ in header if tag == "ontology"), "ontology")

    def iri(name: str) -> str:
        prefix, colon, local = name.partition(":")
        if local.startswith("//"):
            return name
        return spaces.get(prefix, f"{OBO}{prefix}_") + local if colon else f"{OBO}{own}#{name}"

    drafts: dict[str, Draft] = {}
    skipped: Counter[str] = Counter()
    for kind, tags in stanzas:
        if kind not in ("Term", "Typedef") or not tags:
            continue
        plain = [(tag, _plain(value)) for tag, value, _ in tags]
        if not (name := dict(plain).get("id")):
            raise ReadError(f"a [{kind}] has no id", tags[0][2])
        if ("is_obsolete", "true") in plain:
            skipped["deprecated concepts"] += 1
            continue
        draft = drafts.setdefault(iri(name), Draft(is_property=kind == "Typedef"))
        check_size(len(drafts))
        draft.names.append(dict(plain).get("name") or name)
        _add_texts(draft, tags)
        for tag, value in plain:
            words = value.split()
            if tag in ("is_a", "intersection_of", "relationship") and words:
                (draft.related if words[1:] else draft.parents).append(iri(words[-1]))
            elif tag == "disjoint_from":
                draft.disjoint.append(iri(value))
    return assemble(drafts, "OBO", (_plain(value) for tag, value, _ in header if tag == "import"), skipped)


def _stanzas(lines: Iterable[str]) -> Iterator[tuple[str, list[Tag]]]:
    """The header, as a stanza of no kind, and then each stanza."""
    kind = ""
    tags: list[Tag] = []
    for number, line in enumerate(map(str.strip, lines), 1):
        if line.startswith("[") and line.endswith("]"):
            yield kind, tags
            kind, tags = line[1:-1], []
        elif line and not line.startswith("!"):
            tag, colon, value = line.partition(":")
            if not colon:
                raise ReadError("not valid OBO: a line must be `tag: value`", f"line {number}")
            tags.append((tag.strip(), value.strip(), f"line {number}"))
    yield kind, tags


def _add_texts(draft: Draft, tags: list[Tag]) -> None:
    for tag, value, place in tags:
        if tag == "def" or tag in _SYNONYMS:
            if not (quoted := _QUOTED.match(value)):
                raise ReadError(f"not valid OBO: the text of a {tag} must be in straight quotes", place)
            if tag == "def":
                draft.definition = _unescaped(quoted[1])
            elif quoted[2] not in ("BROAD", "NARROW"):
                draft.names.append(_unescaped(quoted[1]))


def _plain(value: str) -> str:
    """Without its trailing {modifiers} and ! comment."""
    kept = _BEFORE_REMARKS.match(value)
    return _unescaped(kept[0] if kept else value).strip()


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), text)
