import pytest

from kgfusion.client import Client, ServiceError
from kgfusion.v1 import verification_pb2 as pb

RETRIEVED = {
    "retrieved": [
        {"title": "Silent Moon", "directedBy": "Bo Lund", "studio": "Northlight"},
        {"title": "Paper Kites", "directedBy": "Rosalind Achebe", "studio": "Kestrel", "duration": 95},
    ]
}


def test_they_are_used_and_never_stored(films: Client) -> None:
    text = "Silent Moon was directed by Bo Lund. Its studio is Northlight."
    before = films.verify(text)
    assert before.verdict == pb.VERDICT_UNKNOWN
    assert films.verify(text, own_sources=RETRIEVED).verdict == pb.VERDICT_SUPPORTED
    assert films.verify(text) == before
    assert not films.ask("Silent Moon", "director", learn=False).answers


def test_they_are_fused_with_the_stored_ones(films: Client) -> None:
    triple = ("Paper Kites", "runtime", "59")
    assert films.verify(triple).verdict == pb.VERDICT_UNKNOWN
    [claim] = films.verify(triple, own_sources=RETRIEVED).claims
    assert (claim.ground, claim.correction) == (pb.GROUND_OUTVOTED, ["95"])
    assert {each.source for each in claim.answers[0].evidence} == {"archive", "retrieved"}


def test_one_cannot_outvote_the_store(films: Client) -> None:
    own = {"blog.csv": "title,director\nWinter Ferry,Bo Lund\n"}
    assert (
        films.verify(("Winter Ferry", "director", "Bo Lund"), own_sources=own).verdict == pb.VERDICT_REFUTED
    )


def test_an_empty_store_needs_nothing_else(client: Client) -> None:
    [outcome] = client.verify_batch(["Silent Moon was directed by Al Roe."], own_sources=RETRIEVED)
    assert outcome.response.corrected == "Silent Moon was directed by Bo Lund."


@pytest.mark.parametrize(
    ("own", "message"), [({"big.csv": b"a" * (2**20 + 1)}, "1 MiB"), ({"cut.json": '[{"a": '}, "cut.json")]
)
def test_refusals(films: Client, own: dict[str, str | bytes], message: str) -> None:
    with pytest.raises(ServiceError, match=message):
        films.verify("Paper Kites is from 2002.", own_sources=own)
