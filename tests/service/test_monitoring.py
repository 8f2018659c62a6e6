"""Logs, request ids and metrics."""

import json
import logging
import os
import subprocess
import sys
import threading

import pytest
from prometheus_client.parser import text_string_to_metric_families

from kgfusion.client import Client, ServiceError
from kgfusion.query.engine import Engine
from kgfusion.service.access import Access
from kgfusion.service.logs import logging_to_stderr
from tests.service.servers import ASK, READ, TOKENS, WRITE, call, channel_to, get, server

SECRET = "Zanzibar"
FILES = "/kgfusion.v1.SourceService/ListFiles"


def test_the_log_holds_no_token_and_no_value(tmp_path, write, capfd, monkeypatch):
    def fail(*_):
        try:
            {}[SECRET]
        except KeyError as error:
            raise ValueError(SECRET) from error

    with (
        logging_to_stderr("debug"),
        server(tmp_path / "store", Access(TOKENS)) as bound,
        Client(bound.grpc, token=WRITE) as client,
    ):
        client.add(write(f"{SECRET}.csv", f"name,{SECRET}\n{SECRET},{SECRET}\n"), write("b.json", SECRET))
        client.ask(SECRET, SECRET)
        get(bound.http, f"/{SECRET}", SECRET, {"X-Request-Id": SECRET})
        get(bound.http, f"/sparql?query={SECRET}", READ)
        monkeypatch.setattr(Engine, "read", fail)
        with pytest.raises(ServiceError) as failure:
            client.ask(SECRET, SECRET)
        reply = get(bound.http, ASK, READ)
        logging.getLogger("library").error(f"Bad value {SECRET}")
        thread = threading.Thread(target=fail)
        thread.start()
        thread.join()

    text = capfd.readouterr().err
    assert not any(hidden in text + reply.text + str(failure.value) for hidden in (SECRET, READ, WRITE))
    errors = [line for line in map(json.loads, text.splitlines()) if line["level"] == "error"]
    assert len(errors) == 4
    assert errors[0]["request_id"] in str(failure.value)
    assert (reply.status, errors[1]["request_id"]) == (500, reply.headers["x-request-id"])
    assert [each["type"] for each in errors[0]["exceptions"]] == ["ValueError", "KeyError"]
    assert errors[0]["exceptions"][0]["stack"][-1].endswith(" fail")


def test_a_callers_request_id_comes_back_and_is_logged(tmp_path, capfd):
    id = "0b9c1d52-7e57-4f0e-9a3c-5d1f6a2b8c44"
    with logging_to_stderr("debug"), server(tmp_path) as bound, channel_to(bound.grpc) as channel:
        made = call(channel, FILES, headers=[("x-request-id", id)])
        assert dict(made.trailing_metadata())["x-request-id"] == id
        assert get(bound.http, ASK, headers={"X-Request-Id": id}).headers["x-request-id"] == id
    lines = [line for line in map(json.loads, capfd.readouterr().err.splitlines()) if "method" in line]
    assert [(line["request_id"], line["method"], line["status"]) for line in lines] == [
        (id, FILES, "OK"),
        (id, "/sparql", "200"),
    ]


def test_metrics_count_requests_by_method_and_status(tmp_path, write):
    with server(tmp_path / "store", Access(TOKENS)) as bound, channel_to(bound.grpc) as channel:
        with Client(bound.grpc, token=WRITE) as client:
            client.add(write("a.csv", "title,year\nAli,2001\n"))
            claims = client.sources()[0].claim_count
        for token in ("", READ, READ):
            call(channel, FILES, token)
        get(bound.http, f"/{SECRET}", READ)
        text = get(bound.http, "/metrics", READ).text
    families = text_string_to_metric_families(text)
    values = {(s.name, *s.labels.values()): s.value for family in families for s in family.samples}
    assert values["kgfusion_requests_total", FILES, "OK"] == 2
    assert values["kgfusion_requests_total", FILES, "UNAUTHENTICATED"] == 1
    assert values["kgfusion_request_seconds_count", FILES] == 3
    assert (values["kgfusion_store_sources",], values["kgfusion_store_claims",]) == (1, claims)
    assert SECRET not in text


def test_a_commands_private_service_imports_none_of_this():
    code = "import sys, kgfusion.cli.main, kgfusion.service.server; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {f"kgfusion.service.{name}" for name in ("access", "logs", "methods")} & set(loaded)
    assert not {"prometheus_client", "starlette", "uvicorn", "kgfusion.service.gate"} & set(loaded)


def test_a_server_takes_its_settings_from_the_environment_and_flags_outrank_it(program, tmp_path):
    from kgfusion.encoding.encoder import DEFAULT_MODEL
    from kgfusion.encoding.model_files import download_onnx_model

    settings = {
        "GRPC": "0.0.0.0:0",
        "HTTP": "127.0.0.1:0",
        "STORE": tmp_path / "store",
        "MODEL": download_onnx_model(DEFAULT_MODEL).tokenizer.parent,
        "WRITE_TOKEN": WRITE,
        "MAX_QUERY_CHARS": "5",
        "MAX_NESTING": "50",
    }
    offline = {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path), "HF_HUB_CACHE": str(tmp_path)}
    environment = os.environ | offline | {f"KGFUSION_{name}": str(value) for name, value in settings.items()}
    (tmp_path / "a.csv").write_text("title,year\nAli,2001\n")
    (deep := tmp_path / "deep.json").write_text('{"a":' * 9 + "1" + "}" * 9)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([program, "serve", "--limit", "nesting=4"], env=environment, **pipes) as serving:
        try:
            port = serving.stdout.readline().rpartition(":")[2].strip()
            http = serving.stdout.readline().split("/")[2]
            with Client(f"127.0.0.1:{port}", token=WRITE) as client:
                assert (
                    "4 levels (KGFUSION_MAX_NESTING)"
                    in client.add(tmp_path / "a.csv", deep).refused[deep].message
                )
                assert client.ask("Ali", "year").answers[0].value == "2001"
            assert "5 characters (KGFUSION_MAX_QUERY_CHARS)" in get(http, f"{ASK}+", WRITE).text
        finally:
            serving.terminate()
        events = [json.loads(line)["event"] for line in serving.stderr]
    assert "clear text" in events[0]
    assert {"The server started.", "The server is stopping."} <= set(events)
