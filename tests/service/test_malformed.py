"""A short, seeded run of `benchmarks.malformed`, and what its long runs have found."""

import pytest

from benchmarks.malformed import SHARES, send
from kgfusion.client import Client
from tests.service.servers import server


def test_malformed_requests_are_answered_or_refused(tmp_path):
    shares = {kind: share for kind, share in SHARES.items() if kind != "ontology"}
    with server(tmp_path) as bound, Client(bound.grpc) as client:
        outcomes = send(client, bound.http, seed=0, count=200, shares=shares)
    assert {outcome for _, outcome in outcomes} == {"accepted", "refused"}
    assert {kind for kind, _ in outcomes} == shares.keys()


@pytest.mark.parametrize("arguments", ['"x"^^xsd:integer', '1, "x"^^xsd:integer'])
def test_a_malformed_position_gives_no_substring(films, arguments):
    query = f'SELECT ?a {{ BIND (SUBSTR("abc", {arguments}) AS ?a) FILTER (!BOUND(?a)) }}'
    assert len(list(films.query(query))) == 1


def test_a_word_that_is_no_expression_is_no_unit():
    from kgfusion.values.units import conversion

    assert conversion("(") is None
