"""JSON Schema, and the schemas of an OpenAPI document. A reference to another file is never followed."""

import json
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from kgfusion.builders import limits
from kgfusion.builders.graph import ReadError
from kgfusion.builders.schemas.model import Column, Name, Schema, schema_of

Node = dict[str, Any]

MAX_STEPS = 1_000_000
"""Subschemas visited. References can make a small document stand for an endless one."""

_COMBINERS = ("allOf", "anyOf", "oneOf")


def read(text: str, default_table: str) -> Schema:
    """The root and each named object is a table. An unnamed object gives columns such as `address.city`."""
    try:
        root = json.loads(text)
        document = _Document(_node(root), default_table)
        if not document.tables:
            raise ReadError(
                "it is not a JSON Schema, since no object in it has `properties`. "
                "For the fields of a JSON file, add it as a source and give the source's name"
            )
        return schema_of(document.columns(), {name: _about(node) for name, node in document.tables.items()})
    except json.JSONDecodeError as error:
        raise ReadError(f"it is cut off or not JSON ({error.msg})", f"line {error.lineno}") from error
    except ValueError as error:
        raise ReadError("it holds a number too long to read") from error
    except RecursionError as error:
        raise limits.too_deep("") from error


class _Document:
    def __init__(self, root: Node, default_table: str) -> None:
        self._root, self._steps = root, 0
        named = {} if "$ref" in root else {_text(root, "title") or default_table: root}
        for holder in (
            root.get("$defs"),
            root.get("definitions"),
            _node(root.get("components")).get("schemas"),
        ):
            named |= {name: _node(node) for name, node in _node(holder).items()}
        self.tables = {name: node for name, node in named.items() if self._properties(node)}
        self._names = {id(node): name for name, node in self.tables.items()}

    def columns(self) -> Iterator[Column]:
        for table, node in self.tables.items():
            yield from self._columns(table, node, "", {id(node)})

    def _columns(self, table: str, node: Node, prefix: str, above: set[int]) -> Iterator[Column]:
        if len(above) > limits.NESTING.value:
            raise limits.too_deep(table)
        for key, child in self._properties(node).items():
            parts = list(self._parts(child, set()))
            linked = next((self._names[id(part)] for part in parts if id(part) in self._names), "")
            if not linked and id(child) not in above and self._properties(child):
                yield from self._columns(table, child, f"{prefix}{key}.", above | {id(child)})
            else:
                own = parts[:1] if linked else parts
                yield Column(
                    Name(table, prefix + key),
                    next(filter(None, map(_type, own)), ""),
                    next(filter(None, map(_about, own)), ""),
                    references=linked,
                )

    def _properties(self, node: Node) -> dict[str, Node]:
        parts = self._parts(node, set())
        return {key: _node(child) for part in parts for key, child in _node(part.get("properties")).items()}

    def _parts(self, node: Node, seen: set[int]) -> Iterator[Node]:
        """The node, and all that it refers to, combines or is a list of."""
        self._steps += 1
        if self._steps > MAX_STEPS:
            raise ReadError(f"its references expand past the limit of {MAX_STEPS:,} subschemas")
        if not node or id(node) in seen:
            return
        seen.add(id(node))
        yield node
        combined = [each for key in _COMBINERS if isinstance(node.get(key), list) for each in node[key]]
        for inner in (self._referenced(_text(node, "$ref")), node.get("items"), *combined):
            yield from self._parts(_node(inner), seen)

    def _referenced(self, reference: str) -> Node:
        if reference != "#" and not reference.startswith("#/"):
            return {}
        node = self._root
        for step in unquote(reference).split("/")[1:]:
            node = _node(node.get(step.replace("~1", "/").replace("~0", "~")))
        return node


def _node(value: object) -> Node:
    return value if isinstance(value, dict) else {}


def _text(node: Node, key: str) -> str:
    return value if isinstance(value := node.get(key), str) else ""


def _about(node: Node) -> str:
    return _text(node, "description") or _text(node, "title")


def _type(node: Node) -> str:
    if _text(node, "format") in ("date", "date-time", "time"):
        return _text(node, "format").replace("-", "")
    listed = node["type"] if isinstance(node.get("type"), list) else [node.get("type")]
    return next((each for each in listed if each in ("string", "integer", "number", "boolean")), "")
