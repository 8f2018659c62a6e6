"""What only a process of its own can show."""

import os
import pty
import signal
import subprocess
import sys
from contextlib import suppress
from queue import SimpleQueue

import grpc
from grpc_health.v1 import health_pb2, health_pb2_grpc

from kgfusion.client import question
from kgfusion.v1.query_pb2 import AskBatchRequest
from kgfusion.v1.query_pb2_grpc import QueryServiceStub


def test_the_demo_resolves_a_conflict_admits_ignorance_and_leaves_nothing(program, tmp_path):
    ran = subprocess.run([program, "demo"], cwd=tmp_path, capture_output=True, text=True, check=True)

    for shown in (
        "accepted: Maren Okafor",
        "rejected: Tomas Eklund",
        "Jonas Whitlock",
        "ambiguous",
        "unknown:",
    ):
        assert shown in ran.stdout
    assert ran.stderr == ""
    assert not any(tmp_path.iterdir())


def test_starting_the_program_imports_no_engine():
    script = "import sys, kgfusion.cli.main; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"numpy", "rich", "kgfusion.query", "kgfusion.service", "kgfusion.builders"} & set(modules)


def test_serve_refuses_a_public_address_before_making_a_store(kgfusion, tmp_path):
    ran = kgfusion("serve", "--grpc", "0.0.0.0:0", "--store", tmp_path / "store")
    assert ran.code == 1
    assert "loopback" in ran.err
    assert not any(tmp_path.iterdir())


def test_sigterm_lets_a_call_in_progress_finish(program, tmp_path):
    command = [program, "serve", "--grpc", "127.0.0.1:0", "--store", tmp_path]
    batch, requests = AskBatchRequest(questions=[question("Winter Ferry", "year")]), SimpleQueue()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            with grpc.insecure_channel(server.stdout.readline().split()[-1]) as channel:
                call = QueryServiceStub(channel).AskBatch(iter(requests.get, None), timeout=60)
                requests.put(batch)
                next(call)
                health = health_pb2_grpc.HealthStub(channel).Watch(
                    health_pb2.HealthCheckRequest(), timeout=60
                )
                assert next(health).status == health_pb2.HealthCheckResponse.SERVING

                server.send_signal(signal.SIGTERM)
                assert next(health).status == health_pb2.HealthCheckResponse.NOT_SERVING
                requests.put(batch)
                requests.put(None)
                assert [outcome.HasField("response") for outcome in call] == [True]
            assert server.wait(60) == 0
        finally:
            server.kill()


def test_progress_is_drawn_on_a_terminal_and_then_erased(program, write, tmp_path):
    command = [
        program,
        "add",
        write("a.csv", "title,year\nWinter Ferry,2011\n"),
        "--store",
        tmp_path / "store",
    ]
    screen, terminal = pty.openpty()
    drawn = b""
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=terminal) as adding:
        os.close(terminal)
        with suppress(OSError):  # How Linux ends a terminal's output.
            while more := os.read(screen, 4096):
                drawn += more
    os.close(screen)

    assert adding.returncode == 0
    assert b"a.csv" in drawn
    assert drawn.endswith(b"\r\x1b[K")
