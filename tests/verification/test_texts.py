from collections.abc import Callable
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kgfusion.client import Client, ServiceError
from kgfusion.v1 import verification_pb2 as pb

LINES = Path(__file__).with_name("replies.txt").read_text("utf-8").splitlines()
REPLIES = [line.replace("\\n", "\n").split(" ", 1) for line in LINES if not line.startswith("#")]

FACTS = """subject,predicate,object
Vellmar Airport,runwayLength,2776.0 (metres)
Vellmar Airport,operatingOrganisation,Nordflug AS
Vellmar Airport,country,United States
Tor Halvik,club,FC Brenna
Tor Halvik,birthDate,1984-03-12
Tor Halvik,birthPlace,"Wheeler, Texas"
FC Brenna,manager,Carlo Venn
Oster United,manager,Piet Dahl
Norwell Inc,revenue,15234000
Night Road,followedBy,Day Road
"""
OTHER_DOMAINS = {
    "Operated by Nordflug AS, Vellmar Airport in the USA has a runway length of 2.8 km.": "SUPPORTED",
    "Tor Halvik, born in Wheeler on March 12th, 1984, plays for FC Brenna.": "SUPPORTED",
    "Tor Halvik was born in 1984. His club is managed by Carlo Venn, the manager of FC Brenna.": "SUPPORTED",
    "Norwell has a revenue of $15.2 million.": "SUPPORTED",
    "Vellmar Airport is in France.": "REFUTED",
    "Tor Halvik plays for FC Brenna, which is managed by Piet Dahl.": "REFUTED",
    "Tor Halvik was born on 13 March 1984.": "REFUTED",
    "Tor Halvik died on 12 March 1984.": "UNKNOWN",
    "Day Road was followed by Night Road.": "UNKNOWN",
}


def verdict_of(response: pb.VerifyResponse) -> str:
    return pb.Verdict.Name(response.verdict).removeprefix("VERDICT_")


@pytest.mark.parametrize(("verdict", "reply"), REPLIES)
def test_replies(films: Client, verdict: str, reply: str) -> None:
    assert verdict_of(films.verify(reply)) == verdict


def test_other_domains(client: Client, write: Callable[[str, str], Path]) -> None:
    client.add(write("facts.csv", FACTS))
    assert {text: verdict_of(client.verify(text)) for text in OTHER_DOMAINS} == OTHER_DOMAINS


def test_claims_have_spans_corrections_and_evidence(films: Client) -> None:
    text = "🎬 Harbor Lights came out in 1998. It was directed by Tomas Eklund and won an Oscar."
    response = films.verify(text)
    year, director = response.claims
    assert (year.verdict, year.span.text) == (pb.VERDICT_SUPPORTED, "Harbor Lights came out in 1998")
    assert (director.ground, director.correction) == (pb.GROUND_OUTVOTED, ["Maren Okafor"])
    assert text[director.value_span.start : director.value_span.end] == "Tomas Eklund"
    assert {each.source for each in director.answers[0].evidence} == {"archive", "library", "streaming"}
    assert [each.source for each in director.rejected[0].evidence] == ["fansite"]
    assert [span.text for span in response.unchecked] == ["won an Oscar"]
    assert response.probability == director.probability > 0.9


@pytest.mark.parametrize(
    ("text", "corrected"),
    [
        ("Harbor Lights (2001) runs for 90 minutes.", "Harbor Lights (1998) runs for 112 minutes."),
        ("**Bo Lund** directed Winter Ferry.", "**Daniel Achterberg** directed Winter Ferry."),
        (
            "The Glass Orchard was written by Bo Lund and Al Roe.",
            "The Glass Orchard was written by Priya Raman and Jonas Whitlock.",
        ),
        ("Harbor Lights was not directed by Maren Okafor.", None),
        ("Harbor Lights and Winter Ferry were directed by Maren Okafor.", None),
        ("Low Tide was directed by Bo Lund.", None),
    ],
)
def test_corrected_copy(films: Client, text: str, corrected: str | None) -> None:
    response = films.verify(text)
    assert (response.verdict, response.corrected) == (pb.VERDICT_REFUTED, corrected or text)


def test_a_table_within_a_text_is_checked_by_its_header(films: Client) -> None:
    text = "Sure!\n\n| Film | Director |\n|-|-|\n| Harbor Lights | Tomas Eklund |\n\nLow Tide is from 1971."
    response = films.verify(text)
    assert [claim.verdict for claim in response.claims] == [pb.VERDICT_REFUTED, pb.VERDICT_SUPPORTED]
    assert response.corrected == text.replace("Tomas Eklund", "Maren Okafor")


def test_too_long_a_text_is_refused(films: Client) -> None:
    with pytest.raises(ServiceError, match="100,000 characters"):
        films.verify("a" * 100_001)


PIECES = st.sampled_from(
    [
        "Harbor Lights",
        "Low Tide",
        "Ida Berg",
        "Okafor",
        "directed",
        "by",
        "was",
        "not",
        "and",
        "It",
        "she",
        "film",
        "1998",
        "4 May",
        "'s",
        ",",
        ".",
        "(",
        ")",
        ":",
        "\n",
        "- ",
        "*",
        "?",
    ]
)


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.lists(PIECES | st.text(max_size=3), max_size=14).map(" ".join))
def test_any_text_gets_the_same_verdict_twice_with_spans_inside_it(films: Client, text: str) -> None:
    response = films.verify(text)
    assert response == films.verify(text)
    spans = [*response.unchecked, *(claim.span for claim in response.claims)]
    assert all(0 <= span.start < span.end <= len(text) for span in spans)
    assert response.verdict == pb.VERDICT_REFUTED or response.corrected == text
