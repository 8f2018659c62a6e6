from typing import NamedTuple

import pytest

from kgfusion.client import Client
from kgfusion.service.server import Addresses, serve_at
from tests.conftest import ANY_PORT

SOURCES = {
    "a.csv": """title,year,director,budget
Crash,1996,David Cronenberg,"9,000,000"
Crash,2004,Paul Haggis,"6,500,000"
Heat,1995,Michael Mann,"60,000,000"
The Piano,1993,Jane Campion,"7,000,000"
""",
    "b.json": """[
{"name": "Crash", "released": 2004, "directed_by": "Haggis, Paul"},
{"name": "Heat", "released": 1995, "directed_by": "Michael Mann"},
{"name": "Ali", "released": 2001, "directed_by": "Mann, Michael"},
{"name": "Piano, The", "released": 1993, "directed_by": "Jane Campion"}]""",
    "c.ttl": """@prefix : <http://c.example/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:heat rdfs:label "Heat" ; :year 1995 ; :director "Paul Haggis" .
:ali rdfs:label "Ali" ; :year 2001 ; :director "Michael Mann" .
:piano rdfs:label "The Piano" ; :year 1993 ; :director :campion .
:campion rdfs:label "Jane Campion" .""",
    "people.xml": """<people>
<person><name>Michael Mann</name><birthplace>Chicago</birthplace><born>February 5, 1943</born></person>
<person><name>Paul Haggis</name><birthplace>London</birthplace><born>March 10, 1953</born></person>
<person><name>Jane Campion</name><birthplace>Wellington</birthplace><born>April 30, 1954</born></person>
</people>""",
}


class Served(NamedTuple):
    client: Client
    url: str


@pytest.fixture(scope="session")
def served(tmp_path_factory):
    """Films and their directors, over gRPC and HTTP. Only c.ttl says that Paul Haggis directed Heat."""
    folder = tmp_path_factory.mktemp("cinema")
    for name, text in SOURCES.items():
        (folder / name).write_text(text)
    with (
        serve_at(tmp_path_factory.mktemp("store"), Addresses(ANY_PORT, ANY_PORT)) as bound,
        Client(bound.grpc, timeout=120) as client,
    ):
        assert not client.add(folder).refused
        yield Served(client, f"http://{bound.http}/sparql")


@pytest.fixture
def cinema(served):
    return served.client


@pytest.fixture
def runaway():
    """Counts ten billion rows."""
    tables = (f"VALUES ?v{n} {{ 0 1 2 3 4 5 6 7 8 9 }}" for n in range(10))
    return f"SELECT (COUNT(*) AS ?n) {{ {' '.join(tables)} }}"


@pytest.fixture
def ended(monkeypatch):
    """A semaphore that is released whenever the work of a query ends."""
    from threading import Semaphore

    from kgfusion.service.capacity import Slots

    semaphore, release = Semaphore(0), Slots.release
    monkeypatch.setattr(Slots, "release", lambda slots: (release(slots), semaphore.release()))
    return semaphore
