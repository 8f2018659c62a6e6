"""Large responses reach a client that has gRPC's default limit of 4 MiB."""

import grpc

from kgfusion.client import question
from kgfusion.limits import RESPONSE_BYTES
from kgfusion.query.results import Answer, Evidence, Result, Status
from kgfusion.service.conversions.query import result_message
from kgfusion.v1 import query_pb2, sources_pb2
from kgfusion.v1.query_pb2_grpc import QueryServiceStub
from kgfusion.v1.sources_pb2_grpc import SourceServiceStub


def test_a_question_with_ten_thousand_claims_from_five_thousand_sources(client, write, kgfusion):
    names = [f"https://shop{n}.example/{'catalogue/' * 90}" for n in range(5000)]
    rows = (f"{name},Paper Kites,writer,{who}\n" for name in names for who in ("Ada Quill", "Bram Stoltz"))
    client.add(write("claims.csv", "source,entity,attribute,value\n" + "".join(rows)))

    with grpc.insecure_channel(client.address) as channel:
        response = QueryServiceStub(channel).Ask(question("Paper Kites", "writer"))
        described = QueryServiceStub(channel).Describe(query_pb2.DescribeRequest(entity="Paper Kites"))
        found = QueryServiceStub(channel).Search(query_pb2.SearchRequest(text="Paper Kites"))
        pages = list(SourceServiceStub(channel).ListSources(sources_pb2.ListSourcesRequest()))

    assert {(a.value, a.claim_count) for a in response.answers} == {
        ("Ada Quill", 5000),
        ("Bram Stoltz", 5000),
    }
    assert all(0 < len(answer.evidence) < 5000 for answer in response.answers)
    assert (response.truncated, described.truncated) == (True, True)
    assert found.hits[0].name == "Paper Kites"
    assert sorted(source.name for page in pages for source in page.sources) == sorted(names)

    listing = kgfusion("sources", "--server", client.address).out.splitlines()
    assert len(listing) < 50
    assert "4,960 smaller sources" in listing[-1]


def test_rejected_values_are_cut_and_accepted_ones_never():
    evidence = (Evidence("source", "file", "line 2", "entity", "relation", "x" * 2000, 1, 1, 1),)
    answers = tuple(Answer(str(n), 0.5, evidence) for n in range(3000))

    small = result_message(Result(Status.ANSWERED, 1, answers=answers[:3], rejected=answers[:3]))
    large = result_message(Result(Status.ANSWERED, 1, answers=answers[:1500], rejected=answers))

    assert not small.truncated
    assert large.truncated
    assert large.ByteSize() <= RESPONSE_BYTES.value
    assert len(large.answers) == 1500
    assert 0 < len(large.rejected) < 3000
