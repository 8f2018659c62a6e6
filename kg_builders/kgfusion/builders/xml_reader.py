"""XML: one pass learns the document's shape, and a second reads the elements that are records."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from kgfusion.builders import field_words, xml_events
from kgfusion.builders.records import OUTSIDE_RECORDS, Fields, Record, is_one_record, trimmed
from kgfusion.builders.upload import Upload
from kgfusion.builders.xml_events import Element

_SHAPE_PASS = 0.3
"""The share of the work that the first pass takes."""

_BREAKS = frozenset({"br", "div", "li", "p"})
_MARKUP = _BREAKS | {"a", "b", "em", "i", "ol", "span", "strong", "sub", "sup", "u", "ul"}
_CELLS = frozenset({"attr", "attribute", "cell", "col", "column", "entry", "field", "param", "property"})
_SCHEMA_INSTANCE = "{http://www.w3.org/2001/XMLSchema-instance}"
_SCHEMA = "{http://www.w3.org/2001/XMLSchema}schema"


@dataclass(eq=False)
class _Shape:
    """What all the elements at one path have between them."""

    name: str
    children: dict[str, "_Shape"] = field(default_factory=dict)
    attributes: set[str] = field(default_factory=set)
    most: int = 1
    """The greatest number of them under one parent."""
    has_text: bool = False
    in_prose: bool = False
    """Whether text ever follows one of them, as it follows a word in italics."""

    @cached_property
    def is_prose(self) -> bool:
        """Whether its children are only the markup of one text."""
        parts = self.children.values()
        if any(part.in_prose for part in parts):
            return True
        has_paragraphs = any(part.name in _BREAKS and part.has_text for part in parts)
        return bool(parts) and all(part.is_markup for part in parts) and (self.has_text or has_paragraphs)

    @property
    def is_markup(self) -> bool:
        return self.name in _MARKUP and all(part.is_markup for part in self.children.values())

    @property
    def is_object(self) -> bool:
        return bool(self.attributes or self.children)

    @property
    def is_cell(self) -> bool:
        """`<field name="city">Oslo</field>`: the attribute names the field."""
        has_value = self.attributes - {"name", "key"} == (set() if self.has_text else {"value"})
        has_name = len(self.attributes & {"name", "key"}) == 1
        return self.name.casefold() in _CELLS and has_name and has_value and not self.children

    @property
    def is_wrapper(self) -> bool:
        """`<authors><author>`: it only holds a list."""
        if len(self.children) != 1 or self.has_text:
            return False
        (item,) = self.children.values()
        plural = item.name.casefold()[:-1] in self.name.casefold() and len(self.name) > len(item.name) > 2
        listed = item.most > 1 or plural or item.name.casefold() in field_words.ENVELOPES
        return listed and not item.is_cell and not field_words.own_name(tuple(self.attributes))

    @cached_property
    def is_keyed(self) -> bool:
        """`<cities><Oslo>…</Oslo><Lima>…</Lima>`: the tags name records, which have fields in common."""
        parts = list(self.children.values())
        if len(parts) < 2 or any(part.most > 1 or part.has_text or part.is_wrapper for part in parts):
            return False
        fields = [part.attributes | {c.name for c in part.children.values() if c.has_text} for part in parts]
        alike = sum(not a.isdisjoint(b) for a, b in pairwise(fields))
        return all(fields) and alike * 2 >= len(parts) and not self.lists()

    def lists(self) -> dict[str, int]:
        """The greatest length of each list of objects, at any depth."""
        lists = {c.name: c.most for c in self.children.values() if c.most > 1 and c.is_object}
        for child in self.children.values():
            lists |= child.lists()
        return lists


def records(upload: Upload) -> Iterator[Record]:
    document = _survey(upload.during(0, _SHAPE_PASS))
    (root,) = document.children.values()
    wanted = set(_record_shapes(root, upload.options.key)) or {root}
    shapes = [document]
    open_record: _Shape | None = None
    for opening, _, element in xml_events.events(upload.during(_SHAPE_PASS, 1)):
        if opening:
            shapes.append(shapes[-1].children[element.tag])
            if shapes[-1] in wanted:
                open_record = shapes[-1]
            continue
        shape = shapes.pop()
        if shape is open_record:
            open_record = None
            if fields := _fields(element, shape, is_record=True):
                kind = shape.name
                if shapes[-1].is_keyed:
                    named = field_words.own_name(tuple(name for name, _ in fields)) is not None
                    kind, fields = shapes[-1].name, (("key" if named else "name", shape.name), *fields)
                yield Record(fields, xml_events.place(element), kind)
        elif open_record:
            continue
        elif outside := len(_attributes(element)) + bool(trimmed(element.text)):
            upload.report.skipped[OUTSIDE_RECORDS] += outside
        xml_events.release(element)


def _survey(upload: Upload) -> _Shape:
    document = _Shape("")
    stack: list[tuple[_Shape, Counter[str]]] = [(document, Counter())]
    for opening, _, element in xml_events.events(upload):
        if opening:
            parent, seen = stack[-1]
            if element.tag not in parent.children:
                parent.children[element.tag] = _Shape(_local(element.tag))
            shape = parent.children[element.tag]
            seen[element.tag] += 1
            shape.most = max(shape.most, seen[element.tag])
            shape.attributes.update(name for name, _ in _attributes(element))
            _note_tail(element.getprevious(), parent)
            stack.append((shape, Counter()))
        else:
            shape, seen = stack.pop()
            shape.has_text |= bool(trimmed(element.text))
            _note_tail(element[-1] if seen and len(element) else None, shape)
            xml_events.release(element)
    return document


def _note_tail(element: Element | None, parent: _Shape) -> None:
    if element is not None and trimmed(element.tail):
        parent.children[element.tag].in_prose = True


def _record_shapes(shape: _Shape, key: str) -> Iterator[_Shape]:
    """The outermost shapes that are records, at or below one that is not inside a record."""
    children = [
        child
        for tag, child in shape.children.items()
        if tag != _SCHEMA
        and (child.name.casefold() not in field_words.METADATA or child.lists() or child.most > 1)
    ]
    fields = [child.name for child in children if child.most == 1 and (child.has_text or child.is_prose)]
    lists = shape.lists()
    if shape.most > 1 and shape.is_object:
        only_groups = shape.is_wrapper and bool(lists) and not shape.attributes
        is_record = not only_groups
    else:
        # The attributes of an element around a list describe the list.
        is_record = is_one_record(fields if lists else [*fields, *shape.attributes], lists, key)
    if is_record:
        yield shape
    elif shape.is_keyed:
        yield from children
    elif inner := [found for child in children for found in _record_shapes(child, key)]:
        yield from inner
    elif len(children) == 1 and (children[0].is_object or children[0].most > 1):
        yield children[0]


def _fields(element: Element, shape: _Shape, is_record: bool = False) -> Fields:
    fields: list[tuple[str, str | Fields]] = []
    if is_record:
        if shape.is_prose and all(child.is_markup for child in shape.children.values()):
            return ((shape.name, _prose(element).strip()), *_attributes(element))
        texts = (element.text, *(child.tail for child in element))
        fields += [(shape.name, text) for text in map(trimmed, texts) if text]
    fields += _attributes(element)
    for child in element:
        inner = shape.children[child.tag]
        fields += _values(inner.name, child, inner)
    return tuple(fields)


def _values(name: str, element: Element, shape: _Shape) -> Iterator[tuple[str, str | Fields]]:
    """The fields that one element gives its parent."""
    details: Fields = _attributes(element)
    if not shape.is_object:
        yield name, trimmed(element.text)
    elif shape.is_cell:
        cell = dict(_attributes(element))
        yield cell.get("name") or cell.get("key") or name, cell.get("value") or trimmed(element.text)
        return
    elif shape.is_prose:
        yield name, _prose(element).strip()
    elif shape.is_wrapper:
        for child in element:
            yield from _values(name, child, shape.children[child.tag])
    elif text := trimmed(element.text):
        yield name, text
        details = _fields(element, shape)
    elif shape.attributes == {"value"} and not shape.children:
        yield name, trimmed(element.get("value"))
        return
    else:
        yield name, _fields(element, shape)
        return
    for detail, value in details:
        yield f"{name}.{detail}", value


def _prose(element: Element) -> str:
    text = element.text or ""
    for child in element:
        inner = _prose(child)
        if _local(child.tag) in _BREAKS:
            text = f"{text.rstrip()} {inner.strip()}".rstrip() + " " + (child.tail or "").lstrip()
        else:
            text += inner + (child.tail or "")
    return text


def _attributes(element: Element) -> tuple[tuple[str, str], ...]:
    pairs = ((str(name), str(value)) for name, value in element.items())
    return tuple((_local(n), v.strip()) for n, v in pairs if not n.startswith(_SCHEMA_INSTANCE))


def _local(tag: str) -> str:
    return tag.rpartition("}")[2]
