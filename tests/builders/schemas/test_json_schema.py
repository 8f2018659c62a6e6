"""JSON Schema."""

import json

import pytest

from kgfusion.builders.graph import ReadError
from kgfusion.builders.schemas.formats import read_schema


def test_nesting_references_and_combinations(write):
    document = {
        "title": "order",
        "allOf": [
            {"properties": {"placed": {"type": "string", "format": "date-time", "description": "When"}}}
        ],
        "properties": {
            "address": {"properties": {"city": {"type": ["null", "string"]}}},
            "buyers": {"type": "array", "items": {"$ref": "#/$defs/customer"}},
            "total": {"$ref": "#/$defs/money"},
            "parent": {"$ref": "#"},
            "elsewhere": {"$ref": "other.json#/a"},
        },
        "$defs": {
            "customer": {"description": "Who buys", "properties": {"name": True}},
            "money": {"type": "number", "description": "In euros"},
        },
    }
    schema = read_schema(write("s.json", json.dumps(document)), "s.json")
    assert schema.tables["customer"] == "Who buys"
    assert {str(c.name): (c.type, c.description, c.references) for c in schema.columns} == {
        "order.placed": ("datetime", "When", ""),
        "order.address.city": ("string", "", ""),
        "order.buyers": ("", "", "customer"),
        "order.total": ("number", "In euros", ""),
        "order.parent": ("", "", "order"),
        "order.elsewhere": ("", "", ""),
        "customer.name": ("", "", ""),
    }


@pytest.mark.parametrize(
    ("text", "cause"),
    [('[{"a": 1}]', "not a JSON Schema"), ('{"properties":\n{', "line 2"), ("[" * 100_000, "nesting limit")],
    ids=["data", "cut off", "deep"],
)
def test_refusals_name_the_cause(write, text, cause):
    with pytest.raises(ReadError, match=cause):
        read_schema(write("s.json", text), "s.json")
