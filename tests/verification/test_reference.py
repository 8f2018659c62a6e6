"""Replies of a chatbot about companies, books and sports clubs."""

from pathlib import Path

from kgfusion.client import Client
from kgfusion.v1.verification_pb2 import Verdict


def _verdict(client: Client, reply: str) -> str:
    return Verdict.Name(client.verify(reply).verdict).removeprefix("VERDICT_")


def test_replies(client: Client) -> None:
    assert not client.add(Path(__file__).with_name("reference")).refused
    lines = Path(__file__).with_name("reference_replies.txt").read_text("utf-8").splitlines()
    wanted = {reply: verdict for verdict, reply in (line.split(" ", 1) for line in lines[1:])}
    assert {reply: _verdict(client, reply) for reply in wanted} == wanted


def test_a_noun_refers_back_and_a_date_opens_no_clause(client: Client) -> None:
    sources = {
        "firms": [{"name": "Norvane", "country": "Germany", "founded": 1994, "employees": 12400}],
        "countries": [{"name": "Germany", "leader": "Ida Berg"}],
    }
    for reply in (
        "Norvane is in Germany. The leader of the country is Bo Lund.",
        "Norvane, with the country Germany and the founding year 1994, has 300 employees.",
    ):
        assert client.verify(reply, own_sources=sources).verdict == Verdict.VERDICT_REFUTED, reply


def test_a_verbs_agent_or_object_is_not_taken_for_the_entitys_own_fact(client: Client) -> None:
    sources = {"colleges": [{"name": "Lindau College", "location": "Lindau", "founded": 1948}]}
    wanted = {
        "Lindau College was founded by Otto Brandt.": Verdict.VERDICT_UNKNOWN,
        "Lindau College opened a new library in 2015.": Verdict.VERDICT_UNKNOWN,
        "Lindau College opened in 2015.": Verdict.VERDICT_REFUTED,
    }
    assert {reply: client.verify(reply, own_sources=sources).verdict for reply in wanted} == wanted
