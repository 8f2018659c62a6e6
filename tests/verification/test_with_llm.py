import pytest

from kgfusion.client import Client
from kgfusion.v1 import verification_pb2 as pb
from tests.llm.scripted import claim, scripted

TEXT = "Tomas Eklund sat in the big chair for Harbor Lights."
CLAIMS = {"claims": [claim("Harbor Lights", "director", "Tomas Eklund", TEXT[:-1])]}


def test_the_model_extracts_and_the_sources_judge(films: Client, monkeypatch: pytest.MonkeyPatch) -> None:
    with scripted(monkeypatch, CLAIMS):
        response = films.verify(TEXT)
    assert (response.verdict, list(response.unchecked)) == (pb.VERDICT_REFUTED, [])
    assert response.corrected == TEXT.replace("Tomas Eklund", "Maren Okafor")


def test_what_the_model_passes_over_is_unchecked(films: Client, monkeypatch: pytest.MonkeyPatch) -> None:
    said = "Winter Ferry is from 2011"
    with scripted(monkeypatch, {"claims": [claim("Winter Ferry", "year", "2011", said)]}):
        response = films.verify(f"Sure! {said}. It won an Oscar.")
    assert [each.verdict for each in response.claims] == [pb.VERDICT_SUPPORTED]
    assert response.verdict == pb.VERDICT_UNKNOWN
    assert [span.text for span in response.unchecked] == ["won an Oscar"]
