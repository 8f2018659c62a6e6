import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest

from kgfusion.client import Client, ServiceError, Variable, question
from kgfusion.v1 import answers_pb2, errors_pb2


def values(response):
    return [answer.value for answer in response.answers]


def test_an_answer_comes_with_its_evidence_and_the_outvoted_values(films):
    response = films.ask("Harbor Lights", "director")

    assert response.status == answers_pb2.STATUS_ANSWERED
    assert response.entity.name == "Harbor Lights"
    (answer,), (rejected,) = response.answers, response.rejected
    assert (answer.value, rejected.value) == ("Maren Okafor", "Tomas Eklund")
    assert rejected.veracity < 0.5 < answer.veracity <= 1
    assert answer.claim_count == 3
    assert ("archive", "line 2", "director", "Maren Okafor") in [
        (claim.source, claim.place, claim.relation, claim.text) for claim in answer.evidence
    ]


def test_no_answer_is_a_result_with_hints(films):
    response = films.ask("Harbor Lights 2", "director")

    assert (response.status, response.missing) == (answers_pb2.STATUS_UNKNOWN, answers_pb2.MISSING_ENTITY)
    assert not response.answers
    assert "Harbor Lights" in response.hints


def test_only_the_named_sources_are_heard(films):
    assert values(films.ask("Harbor Lights", "director", sources="fansite")) == ["Tomas Eklund"]


def test_a_namesakes_facts_select_it(films):
    response = films.ask("Low Tide", "director")
    assert (response.status, values(response)) == (answers_pb2.STATUS_AMBIGUOUS, ["Omar Reyes"])

    (other,) = response.namesakes
    chosen = films.ask("Low Tide", "director", where=[(fact.relation, fact.value) for fact in other.facts])
    assert chosen.entity.id == other.entity.id
    assert values(chosen) in (["Ida Berg"], ["Berg, Ida"])
    assert films.ask("Low Tide", "director", where={"year": "1971"}).entity.id == other.entity.id


@pytest.mark.parametrize("method", ["em", "paper", "truthfinder", "vote"])
def test_every_method_can_be_chosen(films, method):
    assert values(films.ask("Harbor Lights", "year", method=method)) == ["1998"]


@pytest.mark.parametrize(
    ("asking", "code"),
    [
        ({"entity": " "}, grpc.StatusCode.INVALID_ARGUMENT),
        ({"relation": ""}, grpc.StatusCode.INVALID_ARGUMENT),
        ({"method": "guess"}, grpc.StatusCode.INVALID_ARGUMENT),
        ({"sources": ["nobody"]}, grpc.StatusCode.NOT_FOUND),
    ],
)
def test_a_bad_question_has_a_meaningful_code(films, asking, code):
    with pytest.raises(ServiceError) as failure:
        films.ask(**{"entity": "Harbor Lights", "relation": "director", **asking})
    assert failure.value.code == code


def test_a_batch_keeps_its_order_and_a_bad_question_fails_alone(films):
    questions = [
        ("Paper Kites", "year"),
        question("Paper Kites", "year", method="guess"),
        ("Copper Sunday", "year"),
    ]
    outcomes = list(films.ask_batch(questions * 50))

    assert [values(outcome.response) for outcome in outcomes] == [["2002"], [], ["1987"]] * 50
    assert [outcome.error.reason for outcome in outcomes] == [
        0,
        errors_pb2.ERROR_REASON_INVALID_REQUEST,
        0,
    ] * 50
    assert list(films.ask_batch([])) == []


def test_threads_share_a_client(films):
    years = {"Paper Kites": "2002", "Copper Sunday": "1987", "Winter Ferry": "2011"}
    with ThreadPoolExecutor(8) as threads:
        got = list(threads.map(lambda title: values(films.ask(title, "year")), list(years) * 20))
    assert got == [[year] for year in years.values()] * 20


def test_a_pattern_binds_its_variables(films):
    film, year = Variable("film"), Variable("year")
    (solution,) = films.match([(film, "director", "Noor Haddad"), (film, "year", year)])

    assert solution.bindings["year"] == "2015"
    assert solution.evidence
    assert len(list(films.match([(film, "year", year)], limit=2))) == 2


def test_a_pattern_needs_both_its_ends(films):
    with pytest.raises(ServiceError, match="a text or a variable"):
        list(films.match([("", "director", Variable("who"))]))


def test_search_tells_the_same_entity_from_a_near_one(films):
    (same,) = films.search("harbor lights", limit=1).hits
    (near,) = films.search("Harbor Lights 2", limit=1).hits

    assert [(hit.name, hit.matches) for hit in (same, near)] == [
        ("Harbor Lights", True),
        ("Harbor Lights", False),
    ]
    assert "archive" in same.sources


def test_describe_answers_every_relation(films):
    described = films.describe("Low Tide", where={"year": "1971"})
    assert len(described.facts) >= 4
    assert {"1971", "84"} <= {value for fact in described.facts for value in values(fact)}


def test_relations_list_their_aligned_fields(films):
    fields = [{(field.file, field.name) for field in relation.fields} for relation in films.relations()]
    assert any({("archive", "director"), ("streaming", "directed_by")} <= each for each in fields)


def test_a_missing_server_is_explained():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{reserved.getsockname()[1]}"
        with Client(address) as client, pytest.raises(ServiceError, match="kgfusion serve") as failure:
            client.files()
    assert failure.value.code == grpc.StatusCode.UNAVAILABLE


def test_the_client_imports_only_grpc_protobuf_and_the_stubs():
    script = (
        "import sys; before = set(sys.modules); import kgfusion.client; print(*set(sys.modules) - before)"
    )
    modules = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout.split()

    ours = {name.split(".")[1] for name in modules if name.startswith("kgfusion.")}
    others = {name.split(".")[0] for name in modules if not name.startswith("_")} - sys.stdlib_module_names
    assert ours == {"client", "v1"}
    loaded_by_grpc = ("grpc", "cython", "typing_extensions")
    assert {name for name in others if not name.startswith(loaded_by_grpc)} == {"google", "kgfusion"}
