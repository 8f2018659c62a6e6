import json

from hypothesis import given, settings
from hypothesis import strategies as st

from kgfusion.builders.json_cursor import Cursor

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=8,
)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(VALUES, max_size=4), st.integers(1, 9))
def test_it_does_not_matter_where_the_text_is_split(values, size):
    text = json.dumps(values, indent=1)
    cursor = Cursor(text[start : start + size] for start in range(0, len(text), size))
    expected = json.loads(text, object_pairs_hook=tuple, parse_int=str, parse_float=str, parse_constant=str)
    assert [cursor.value() for _ in cursor.items()] == expected
    assert cursor.place == f"line {len(text.splitlines())}"


def test_a_preview_shows_the_start_of_an_unfinished_value():
    cursor = Cursor(iter(['{"a": [1, {"b": 2}, {"c": "x']))
    assert cursor.preview() == ((("a", ["1", (("b", "2"),), (("c", None),)]),), False)
    assert cursor.peek() == "{"
