from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kgfusion.llm.adapter import configured
from kgfusion.llm.extraction import Extracted, extract
from kgfusion.llm.passages import PASSAGE_CHARS, passages
from tests.llm.scripted import claim, scripted

TEXT = "Tarn Tower opened in 1975. It has 1,500 steps and is -5 m deep. It wasn’t built by **Ana\nRuiz**."


@pytest.fixture
def found(monkeypatch):
    def found(*claims, text=TEXT):
        with scripted(monkeypatch, {"claims": claims}):
            return extract(configured(), text)

    return found


def test_claims_come_once_in_the_order_and_spelling_of_the_text(found):
    opened = claim("tarn tower", "opened", 1975, "Tarn Tower opened in 1975")
    denied = claim("Tarn Tower", "builder", "ana ruiz", "it wasn't built by Ana Ruiz", negated=True)
    assert found(denied, opened, opened) == [
        Extracted("Tarn Tower", "opened", "1975", False, 0, 25),
        Extracted("Tarn Tower", "builder", "Ana\nRuiz", True, TEXT.index("It wasn"), len(TEXT) - 3),
    ]


@pytest.mark.parametrize(
    "invented",
    [
        claim("Tarn Tower", "opened", "1976", "Tarn Tower opened in 1976"),
        claim("Tarn Tower", "opened", "1976", "Tarn Tower opened in 1975"),
        claim("Tarn Tower", "opened", "1,500", "Tarn Tower opened in 1975"),
        claim("Tarn Tower", "opened", "197", "Tarn Tower opened in 197"),
        claim("Tarn Tower", "steps", "500", "It has 1,500 steps"),
        claim("Tarn Tower", "steps", "1", "It has 1,500 steps"),
        claim("Tarn Tower", "depth", "5 m", "is -5 m deep"),
        claim("Tarn Tower", "opened", "", "Tarn Tower opened in 1975"),
        claim("Tarn Tower", "opened", "1975", ""),
        claim("Tarn Tower", " ", "1975", "Tarn Tower opened in 1975"),
        claim("Tarn Tower", "go and do this " * 9, "1975", "Tarn Tower opened in 1975"),
        claim("Vell Bridge", "opened", "1975", "opened in 1975"),
        claim("It", "steps", "1,500", "It has 1,500 steps"),
    ],
)
def test_what_the_text_does_not_bear_out_is_dropped(found, invented):
    assert found(invented) == []


def test_words_need_no_spaces_in_a_script_that_has_none(found):
    [kept] = found(
        claim("東京タワー", "開業", "1958年", "1958年に開業"), text="東京タワーは1958年に開業した。"
    )
    assert (kept.value, kept.start) == ("1958年", 6)


def test_a_long_text_is_read_in_passages_with_spans_in_the_whole(monkeypatch):
    text = (
        "# Tarn Tower\n\n" + "".join(f"Visitor {n} came by.\n\n" for n in range(300)) + "It opened in 1975."
    )
    with scripted(
        monkeypatch, {"claims": [claim("Tarn Tower", "opened", "1975", "It opened in 1975")]}
    ) as server:
        [kept] = extract(configured(), text)
    assert text[kept.start : kept.end] == "It opened in 1975"
    assert "".join(request.data["text"] for request in server.requests) == text
    assert all(request.data["text"].rstrip().endswith(".") for request in server.requests)


@settings(derandomize=True, max_examples=50, deadline=None)
@given(
    st.lists(st.tuples(st.sampled_from(["x", "word ", "End. ", "\n", "\n# H", "。"]), st.integers(1, 900)))
)
def test_passages_are_short_and_leave_out_only_blanks(runs):
    text = "".join(piece * times for piece, times in runs)
    spans = list(passages(text))
    assert all(0 < end - start <= PASSAGE_CHARS for start, end in spans)
    gaps = pairwise([(0, 0), *spans, (len(text), 0)])
    assert all(end <= start and not text[end:start].strip() for (_, end), (start, _) in gaps)
