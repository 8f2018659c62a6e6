"""Sends generated malformed requests and files to a server of its own, and counts how each one ends.

    python -m benchmarks.malformed [--count 10000] [--seed 0]

The server's log of any unexpected failure goes to standard error.
"""

import argparse
import hashlib
import socket
import sys
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from http.client import HTTPException, HTTPResponse
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from urllib.parse import quote

import grpc
from google.protobuf import descriptor_pool, message_factory
from google.protobuf.message import Message

from benchmarks import malformed_inputs as inputs
from benchmarks.malformed_inputs import damaged, damaged_file, damaged_text, fill
from benchmarks.revisions import killable_server
from benchmarks.table import print_table
from kgfusion.cli.commands.demo import SOURCES
from kgfusion.client import Client
from kgfusion.service.methods import KINDS
from kgfusion.v1 import errors_pb2, ontologies_pb2, schemas_pb2, sources_pb2, sparql_pb2, verification_pb2

HANG_SECONDS = 60

FAULTS = {
    "INTERNAL": "internal",
    "UNKNOWN": "internal",
    "DEADLINE_EXCEEDED": "hung",
    "UNAVAILABLE": "crashed",
}
OUTCOMES = ("accepted", "refused", "internal", "hung", "crashed")

SHARES = {"file": 30, "sparql": 18, "message": 25, "bytes": 7, "statement": 7, "schema": 5, "http": 7.5}
SHARES |= {"ontology": 0.5}
"""An ontology job starts a process, and costs as much as a hundred other requests."""

_RPCS = {
    name.rpartition("/")[2]: descriptor_pool.Default().FindMethodByName(name[1:].replace("/", "."))
    for name in KINDS
    if name.startswith("/kgfusion.")
}


class Sender:
    """Each kind of request is a method, which returns one of `OUTCOMES`."""

    def __init__(self, channel: grpc.Channel, http: str) -> None:
        self._channel, self._http = channel, http
        self.sent: object = None

    def file(self, random: Random) -> str:
        name, content = damaged_file(inputs.FILES, random)
        header = fill(sources_pb2.FileHeader(), random) if random.random() < 0.1 else sources_pb2.FileHeader()
        header.MergeFrom(sources_pb2.FileHeader(filename=name, name="damaged"))
        if header.key or header.source_column or header.encoding:
            header.name = header.origin = "with options"  # They are kept, and would refuse the files to come.
        return self._call("AddFiles", *_upload(header, content))

    def sparql(self, random: Random) -> str:
        query = inputs.damaged_query(random)
        exact, format = random.random() < 0.3, random.choice(sparql_pb2.ResultFormat.values())
        return self._call("Query", sparql_pb2.QueryRequest(query=query, exact=exact, format=format))

    def message(self, random: Random) -> str:
        rpc = random.choice(list(_RPCS))
        count = random.randrange(4) if _RPCS[rpc].client_streaming else 1
        return self._call(rpc, *(_filled(rpc, random) for _ in range(count)))

    def bytes(self, random: Random) -> str:
        rpc = random.choice(list(_RPCS))
        return self._call(rpc, damaged(_filled(rpc, random).SerializeToString(), random))

    def statement(self, random: Random) -> str:
        text, pb = damaged_text(random.choice(inputs.TEXTS), random), verification_pb2
        statement = random.choice((pb.Statement(text=text), pb.Statement(table=pb.StatedTable(content=text))))
        return self._call("Verify", pb.VerifyRequest(statement=statement))

    def schema(self, random: Random) -> str:
        request = schemas_pb2.MatchSchemasRequest()
        for file in (request.source.file, request.target.file):
            file.filename, file.content = "s.csv", inputs.SCHEMAS["s.csv"].encode()
        file, samples = random.choice(
            [(request.source.file, inputs.SCHEMAS)] * 3 + [(request.labels, inputs.LABELS)]
        )
        file.filename, file.content = damaged_file(samples, random)
        return self._call("MatchSchemas", request)

    def ontology(self, random: Random) -> str:
        pb, whole = ontologies_pb2, ("o.ttl", inputs.ONTOLOGIES["o.ttl"].encode())
        files = {"source": whole, "target": whole}
        role, samples = random.choice([("source", inputs.ONTOLOGIES)] * 2 + [("known", inputs.MAPPINGS)])
        files[role], request = damaged_file(samples, random), pb.MatchOntologiesRequest()
        for role, (name, content) in files.items():
            parts = _upload(sources_pb2.FileHeader(filename=name), content)
            self._call("UploadOntologyFiles", *(pb.UploadOntologyFilesRequest(part=part) for part in parts))
            file = pb.OntologyFile(filename=name, sha256=hashlib.sha256(content).digest())
            getattr(request.inputs, role).CopyFrom(file)
        outcome, self.sent = self._call("MatchOntologies", request), files
        return outcome

    def http(self, random: Random) -> str:
        def part(text: str) -> str:
            return damaged_text(text, random) if random.random() < 0.25 else text

        form = part(f"query={quote(part(random.choice(inputs.QUERIES)))}&timeout={part('9')}&exact=false")
        line, body = random.choice(
            ((f"GET /sparql?{form}", ""), ("POST /sparql", form), ("GET /metrics", ""))
        )
        headers = (
            f"Host: {self._http}\r\nAccept: {part('text/csv;q=0.5, */*')}\r\nConnection: close\r\n"
            f"Content-Type: application/x-www-form-urlencoded\r\nContent-Length: {len(body.encode())}"
        )
        self.sent = request = f"{part(line)} HTTP/1.1\r\n{part(headers)}\r\n\r\n{body}".encode()
        host, _, port = self._http.rpartition(":")
        try:
            with socket.create_connection((host, int(port)), HANG_SECONDS) as connection:
                connection.sendall(request)
                response = HTTPResponse(connection)
                response.begin()
                with suppress(HTTPException, ConnectionResetError):
                    response.read()
        except TimeoutError:
            return "hung"
        except (OSError, HTTPException):
            return "crashed"
        return {2: "accepted", 5: "internal"}.get(response.status // 100, "refused")

    def _call(self, rpc: str, *requests: object) -> str:
        method, self.sent = _RPCS[rpc], (rpc, requests)
        call = self._channel.stream_stream(f"/{method.containing_service.full_name}/{rpc}")
        sent = (each.SerializeToString() if isinstance(each, Message) else each for each in requests)
        try:
            responses = list(call(sent, timeout=HANG_SECONDS))
        except grpc.RpcError as error:
            return FAULTS.get(error.code().name, "refused")
        parsed = map(message_factory.GetMessageClass(method.output_type).FromString, responses)
        reasons = {
            v.reason for each in parsed for _, v in each.ListFields() if isinstance(v, errors_pb2.Error)
        }
        return (
            "internal"
            if errors_pb2.ERROR_REASON_INTERNAL in reasons
            else "refused"
            if reasons
            else "accepted"
        )


def _filled(rpc: str, random: Random) -> Message:
    return fill(message_factory.GetMessageClass(_RPCS[rpc].input_type)(), random)


def _upload(header: sources_pb2.FileHeader, content: bytes) -> Iterable[sources_pb2.AddFilesRequest]:
    commit, request = (
        sources_pb2.FileCommit(sha256=hashlib.sha256(content).digest()),
        sources_pb2.AddFilesRequest,
    )
    return request(header=header), request(chunk=content), request(commit=commit)


def send(
    client: Client, http: str, seed: int, count: int, shares: dict[str, float]
) -> Counter[tuple[str, str]]:
    """Counts by kind and outcome, and prints each request that ends in a fault."""
    outcomes: Counter[tuple[str, str]] = Counter()
    with grpc.insecure_channel(client.address, [("grpc.enable_http_proxy", 0)]) as channel:
        sender = Sender(channel, http)
        for number in range(count):
            if number % 200 == 0:  # Some of the requests are valid, and remove a source or a review.
                client.add(SOURCES)
                client.open_review("review", SOURCES / "archive.csv", SOURCES / "archive.csv")
            random = Random(f"{seed} {number}")
            [kind] = random.choices(list(shares), list(shares.values()))
            outcome = getattr(sender, kind)(random)
            outcomes[kind, outcome] += 1
            if outcome in FAULTS.values():
                print(f"{outcome}: request {number}: {sender.sent!r:.2000}", flush=True)
    return outcomes


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--count", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", choices=SHARES, help="one kind of request")
    arguments = parser.parse_args()
    shares = {arguments.only: 1.0} if arguments.only else SHARES
    settings = {
        "KGFUSION_HTTP": "127.0.0.1:0",
        "KGFUSION_LOG_LEVEL": "error",
        "KGFUSION_MAX_QUERY_SECONDS": "10",
    }
    with TemporaryDirectory() as folder, killable_server(Path(folder), settings) as (client, server):
        assert server.stdout
        outcomes = send(
            client, server.stdout.readline().split("/")[2], arguments.seed, arguments.count, shares
        )
        client.add(SOURCES)
        answers = bool(client.ask("Winter Ferry", "year").answers)
    print_table(["kind", *OUTCOMES], [[kind, *(str(outcomes[kind, o]) for o in OUTCOMES)] for kind in shares])
    print(f"\nThe server {'still answers' if answers else 'no longer answers'}.")
    sys.exit(not answers or any(outcome in FAULTS.values() for _, outcome in outcomes))


if __name__ == "__main__":
    main()
