"""XML: one pass learns the document's shape, and a second reads the elements that are records."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from kgfusion.builders import field_words, xml_events
from kgfusion.builders.records import OUTSIDE_RECORDS, Fields, Record, is_one_record
from kgfusion.builders.upload import Upload
from kgfusion.builders.xml_events import Element

_SHAPE_PASS = 0.3
"""The share of the work that the first pass takes."""

_BREAKS = frozenset({"br", "div", "li", "p"})
_MARKUP = _BREAKS | {"a", "b", "em", "i", "ol", "span", "strong", "sub", "sup", "u", "ul"}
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

    @property
    def is_prose(self) -> bool:
        parts = self.children.values()
        return any(part.in_prose for part in parts) or (
            bool(parts)
            and all(part.name in _MARKUP for part in parts)
            and (self.has_text or any(part.name in _BREAKS for part in parts))
        )

    @property
    def is_object(self) -> bool:
        return bool(self.attributes or self.children)

    @property
    def is_cell(self) -> bool:
        """`<field name="city">Oslo</field>`: the attribute names the field."""
        has_value = self.attributes - {"name", "key"} == (set() if self.has_text else {"value"})
        return has_value and len(self.attributes & {"name", "key"}) == 1 and not self.children

    @property
    def is_wrapper(self) -> bool:
        """`<authors><author>`: it only holds a list."""
        if len(self.children) != 1 or self.has_text:
            return False
        (item,) = self.children.values()
        plural = item.name.casefold()[:-1] in self.name.casefold() and len(self.name) > len(item.name) > 2
        listed = item.most > 1 or plural or item.name.casefold() in field_words.ENVELOPES
        return listed and not item.is_cell and not field_words.own_name(tuple(self.attributes))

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
                yield Record(fields, xml_events.place(element), shape.name)
        elif open_record:
            continue
        elif outside := len(_attributes(element)) + bool(_trimmed(element.text)):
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
            shape.has_text |= bool(_trimmed(element.text))
            _note_tail(element[-1] if seen and len(element) else None, shape)
            xml_events.release(element)
    return document


def _note_tail(element: Element | None, parent: _Shape) -> None:
    if element is not None and _trimmed(element.tail):
        parent.children[element.tag].in_prose = True


def _record_shapes(shape: _Shape, key: str) -> Iterator[_Shape]:
    """The outermost shapes that are records, at or below one that is not inside a record."""
    children = [child for tag, child in shape.children.items() if tag != _SCHEMA]
    fields = [child.name for child in children if child.is_prose or not child.children]
    lists = shape.lists()
    only_groups = all(child.children for child in children) and bool(lists) and not shape.attributes
    if shape.most > 1 and shape.is_object and not (only_groups and len(children) == 1):
        yield shape
    elif is_one_record(
        fields if lists or shape.has_text else [*fields, *shape.attributes], lists, key
    ) and not (
        any(child.most > 1 and child.is_object and child.name in fields for child in children)
        and len(children) == 1
    ):
        yield shape
    else:
        inner = [found for child in children for found in _record_shapes(child, key)]
        if not inner and len(children) == 1 and children[0].is_object:
            inner = children
        yield from inner


def _fields(element: Element, shape: _Shape, is_record: bool = False) -> Fields:
    fields: list[tuple[str, str | Fields]] = []
    if is_record:
        if shape.is_prose and all(child.name in _MARKUP for child in shape.children.values()):
            return ((shape.name, _prose(element).strip()), *_attributes(element))
        texts = (element.text, *(child.tail for child in element))
        fields += [(shape.name, text) for text in map(_trimmed, texts) if text]
    fields += _attributes(element)
    for child in element:
        inner = shape.children[child.tag]
        fields += _values(inner.name, child, inner)
    return tuple(fields)


def _values(name: str, element: Element, shape: _Shape) -> Iterator[tuple[str, str | Fields]]:
    """The fields that one element gives its parent."""
    details: Fields = _attributes(element)
    if not shape.is_object:
        yield name, _trimmed(element.text)
    elif shape.is_cell and shape.most > 1:
        cell = dict(_attributes(element))
        yield cell.get("name") or cell.get("key") or name, cell.get("value") or _trimmed(element.text)
        return
    elif shape.is_prose:
        yield name, _prose(element).strip()
    elif shape.is_wrapper:
        for child in element:
            yield from _values(name, child, shape.children[child.tag])
    elif text := _trimmed(element.text):
        yield name, text
        details = _fields(element, shape)
    elif shape.attributes == {"value"} and not shape.children:
        yield name, _trimmed(element.get("value"))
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


def _trimmed(text: str | None) -> str:
    return text.strip() if text else ""
