"""Every version opens the stores of every released format. If this fails, write a migration."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from kgfusion.client import Client, Variable
from kgfusion.service.server import serve
from kgfusion.store.database import FILENAME, FORMAT_VERSION


@pytest.fixture(params=range(1, FORMAT_VERSION + 1))
def old(request, tmp_path):
    with closing(sqlite3.connect(tmp_path / FILENAME)) as connection:
        connection.executescript(Path(__file__).with_name(f"format-{request.param}.sql").read_text("utf-8"))
    with serve(tmp_path, "127.0.0.1:0") as address, Client(address) as client:
        yield client


def values(client, *question):
    return sorted(answer.value for answer in client.ask(*question).answers)


def assert_all_is_there(client):
    assert values(client, "Harbor Lights", "director") == ["Maren Okafor"]
    assert [each.value for each in client.ask("Harbor Lights", "director").rejected] == ["Tomas Eklund"]
    assert values(client, "harbour lights", "studio.city") == ["Bergen"]
    assert values(client, "Winter Ferry", "cast") == ["Ida Voss", "Kofi Mensah"]
    for relation, value in [("released", "25 November 2011"), ("cast", "Kofi Mensah"), ("year", "2011")]:
        assert [each.bindings["film"] for each in client.match([(Variable("film"), relation, value)])] == [
            "Winter Ferry"
        ]
    chain = [
        ("Harbor Lights", "director", Variable("who")),
        (Variable("who"), "birth place", Variable("where")),
    ]
    assert [each.bindings["where"] for each in client.match(chain)] == ["Lagos"]

    assert values(client, "The Salt Road", "year") == ["1999"]
    assert client.ask("Winter Ferry", "director").confirmed
    priors = {source.name: source.prior for source in client.sources() if source.HasField("prior")}
    assert priors == {"archive": 0.9, "fansite": 0.4}
    assert values(client, "Winter Ferry", "year") == ["2011"]
    assert values(client, "Winter Ferry", "country of origin") == ["Iceland"]
    assert [(review.name, review.accepted) for review in client.reviews()] == [("films", 1)]


def test_an_old_store_has_its_answers_and_all_that_its_users_set(old):
    assert_all_is_there(old)


def test_a_new_file_joins_an_old_store(old, write):
    old.add(write("new.csv", "title,director\nHarbor Lights,Maren Okafor\nNight Train,Ola Berg\n"))
    assert old.ask("Harbor Lights", "director").answers[0].claim_count == 3
    assert_all_is_there(old)
