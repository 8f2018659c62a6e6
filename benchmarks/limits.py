"""Goes past every limit of a server that has 2 GB of memory, and then asks it a question. Needs Linux.

python -m benchmarks.limits
"""

import gzip
import resource
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from queue import SimpleQueue
from tempfile import TemporaryDirectory
from typing import NamedTuple

import grpc
import psutil

from benchmarks.revisions import killable_server
from benchmarks.table import print_table
from kgfusion import limits
from kgfusion.cli.commands.demo import SOURCES
from kgfusion.client import Client, ServiceError, question
from kgfusion.v1.query_pb2 import AskBatchRequest

CAP_BYTES, SECONDS = 2 * 10**9, 2.0

LOWERED = {
    "query_seconds": "1",
    "result_rows": "10000",
    "decompressed_bytes": "32MiB",
    "response_bytes": "300",
}
LOWERED |= {"open_calls": "4", "upload_files": "100", "ontology_concepts": "1000"}
"""Their defaults take minutes to reach, or a large store, or are met only after another limit."""


class Probe(NamedTuple):
    limit: str
    what: str
    call: Callable[[], object]
    """Raises `ServiceError`, or returns the text of the refusal."""


def tables(count: int) -> str:
    return " ".join(f"VALUES ?v{n} {{ 0 1 2 3 4 5 6 7 8 9 }}" for n in range(count))


def written(path: Path, content: str | bytes) -> Path:
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def sparse(path: Path, size: int) -> Path:
    with path.open("wb") as file:
        file.truncate(size)
    return path


def adding(client: Client, path: Path) -> Callable[[], object]:
    return lambda: [error.message for error in client.add(path).refused.values()]


def file_probes(client: Client, folder: Path) -> Iterator[Probe]:
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    laughs = f'<!DOCTYPE a [<!ENTITY e0 "ha">{entities}]><a><b><name>&e9;</name></b></a>'
    rows = gzip.compress("Zoë,2001\n".encode() * 2**22)
    for limit, name, content in (
        ("compression_ratio", "bomb.csv.gz", gzip.compress(b"name,year\n") + rows * 200),
        ("nesting", "deep.json", '{"a":' * 100_000 + "1" + "}" * 100_000),
        ("nesting", "deep.xml", "<a>" * 100_000 + "</a>" * 100_000),
        ("nesting", "deep.ttl", "<a> <b> " + "<<( <a> <b> " * 100_000),
        ("entity_expansion", "laughs.xml", laughs),
        ("value_chars", "cell.csv", "name,text\nA," + "x" * 8_000_001),
        ("document_chars", "prose.txt", "It was a long winter on the lake. " * 100_000),
        ("record_chars", "line.json", '[{"name": "' + "x" * 65_000_000),
    ):
        yield Probe(limit, name, adding(client, written(folder / name, content)))
    yield Probe("upload_bytes", "5 GiB", adding(client, sparse(folder / "huge.csv", 5 * 2**30)))


def request_probes(client: Client, folder: Path) -> Iterator[Probe]:
    def schema(columns: int) -> Path:
        return written(
            folder / f"{columns}.csv", "column,type\n" + "".join(f"c{n},int\n" for n in range(columns))
        )

    doubled = " ".join(f"BIND(CONCAT(?t{n}, ?t{n}) AS ?t{n + 1})" for n in range(40))
    for limit, what, query in (
        ("query_chars", "a long string", f'ASK {{ ?a :b "{"x" * 3_000_000}" }}'),
        ("query_tokens", "a long VALUES", f"ASK {{ VALUES ?a {{ {'1 ' * 50_000}}} }}"),
        ("pattern_triples", "40 triples", f"ASK {{ {' '.join(f'?a :year ?b{n} .' for n in range(40))} }}"),
        ("computed_chars", "40 doublings", f'SELECT ?t40 {{ BIND("ab" AS ?t0) {doubled} }}'),
        ("held_rows", "sorting 10^9 rows", f"SELECT * {{ {tables(9)} }} ORDER BY ?v0"),
    ):
        yield Probe(limit, what, partial(client.query, query))
    yield Probe("message_bytes", "a name of 50 MB", partial(client.ask, "x" * 50_000_000, "year"))
    yield Probe("question_chars", "a name of 1 MB", partial(client.ask, "x" * 1_000_000, "year"))
    yield Probe("search_hits", "a billion", partial(client.search, "a", limit=10**9))
    yield Probe("conditions", "10,000", partial(client.ask, "a", "b", where=[("c", "d")] * 10_000))
    yield Probe("verify_chars", "a text of 3 MB", partial(client.verify, "Ali won. " * 350_000))
    yield Probe("verify_claims", "100,000 triples", partial(client.verify, [("a", "b", "c")] * 100_000))
    yield Probe("schema_columns", "50,000", partial(client.match_schemas, schema(50_000), schema(1)))
    yield Probe("schema_pairs", "2,000 by 2,000", partial(client.match_schemas, schema(2000), schema(2000)))
    yield Probe("heavy_jobs", "one more", partial(one_more, client, limits.HEAVY_JOBS.default))


def default_probes(client: Client, folder: Path) -> Iterator[Probe]:
    yield from file_probes(client, folder)
    yield from request_probes(client, folder)


def lowered_probes(client: Client, folder: Path) -> Iterator[Probe]:
    packed = gzip.compress("".join(f"Zoë {n},{n}\n" for n in range(100_000)).encode()) * 100
    yield Probe(
        "decompressed_bytes", "large.csv.gz", adding(client, written(folder / "large.csv.gz", packed))
    )
    yield Probe(
        "query_seconds", "10^10 rows", partial(client.query, f"SELECT (COUNT(*) AS ?n) {{ {tables(10)} }}")
    )
    yield Probe("result_rows", "10^9 rows", partial(client.query, f"SELECT ?v0 {{ {tables(9)} }}"))
    (folder / "many").mkdir()
    for number in range(1000):
        written(folder / "many" / f"{number}.csv", "name,year\nAli,2001\n")
    yield Probe("upload_files", "1,000 files", adding(client, folder / "many"))
    terms = written(
        folder / "terms.obo", "".join(f"[Term]\nid: X:{n}\nname: x {n}\n\n" for n in range(100_000))
    )
    inputs = client.ontology_inputs(terms, terms)
    yield Probe("ontology_concepts", "100,000", partial(client.match_ontologies, inputs))
    yield Probe("open_calls", "one more", partial(one_more, client, int(LOWERED["open_calls"])))
    yield Probe(
        "response_bytes", "cut to fit", lambda: f"truncated={client.describe('Winter Ferry').truncated}"
    )


def one_more(client: Client, count: int) -> None:
    """Holds heavy jobs open, and tries another."""
    with (
        grpc.insecure_channel(client.address, [("grpc.enable_http_proxy", 0)]) as channel,
        ExitStack() as held,
    ):
        for _ in range(count):
            requests: SimpleQueue[bytes | None] = SimpleQueue()
            requests.put(AskBatchRequest(questions=[question("Winter Ferry", "year")]).SerializeToString())
            held.callback(requests.put, None)
            call = channel.stream_stream("/kgfusion.v1.QueryService/AskBatch")(iter(requests.get, None))
            held.callback(call.cancel)
            next(call)
        client.remove("absent")


@contextmanager
def capped(folder: Path, changed: Mapping[str, str]) -> Iterator[tuple[Client, psutil.Process]]:
    """The cap is on writable memory, touched or not. A container's counts only what is resident."""
    folder.mkdir()
    settings = {limits.ALL[name].variable: value for name, value in changed.items()}
    with killable_server(folder, settings | {"KGFUSION_LOG_LEVEL": "warning"}) as (client, server):
        resource.prlimit(server.pid, resource.RLIMIT_DATA, (CAP_BYTES, CAP_BYTES))
        client.add(SOURCES)
        client.query("ASK {}")  # Loads the parser, which is no part of a refusal.
        yield client, psutil.Process(server.pid)


def measured(probe: Probe, client: Client, server: psutil.Process, setting: str) -> list[str]:
    started, cpu = time.perf_counter(), sum(server.cpu_times()[:2])
    try:
        refusal = str(probe.call())
    except ServiceError as error:
        refusal = str(error)
    seconds, cpu = time.perf_counter() - started, sum(server.cpu_times()[:2]) - cpu
    # gRPC itself refuses a message, and a response is cut instead of refused.
    signs = {"message_bytes": "larger than max", "response_bytes": "truncated=True"}
    named = signs.get(probe.limit, limits.ALL[probe.limit].variable) in refusal
    answered = bool(client.ask("Winter Ferry", "year").answers)
    faults = [
        fault
        for fault, ok in (("slow", seconds < SECONDS), (refusal[:99], named), ("no answer", answered))
        if not ok
    ]
    return [probe.limit, setting, probe.what, f"{seconds:.2f}", f"{cpu:.2f}", ", ".join(faults) or "ok"]


def main() -> None:
    rows, peak = [], 0
    with TemporaryDirectory() as temporary:
        for probes, changed in ((default_probes, {}), (lowered_probes, LOWERED)):
            folder = Path(temporary, probes.__name__)
            with capped(folder, changed) as (client, server):
                for probe in probes(client, folder):
                    rows.append(measured(probe, client, server, changed.get(probe.limit, "default")))
                status = Path(f"/proc/{server.pid}/status").read_text()
                peak = max(peak, int(status.partition("VmHWM:")[2].split()[0]))
    rows += [[name, "", "", "", "", "no probe"] for name in limits.ALL.keys() - {row[0] for row in rows}]
    print_table(["limit", "setting", "request", "seconds", "server CPU", "named, and next answered"], rows)
    print(f"\nPeak resident memory: {peak * 1024 / 1e6:.0f} MB")
    sys.exit(any(row[-1] != "ok" for row in rows))


if __name__ == "__main__":
    main()
