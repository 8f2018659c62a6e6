import pytest

from kgfusion.errors import LlmError, LlmReplyError
from kgfusion.llm import endpoint
from kgfusion.llm.adapter import configured
from tests.llm.scripted import Raw, completion, scripted

SECOND = {"choice": 2}


@pytest.fixture(autouse=True)
def _short_pauses(monkeypatch):
    monkeypatch.setattr(endpoint, "FIRST_PAUSE", 0.001)


def choose(question="Which?"):
    return configured().choose(question, ["a", "b"])


@pytest.mark.parametrize("fault", [Raw(503), Raw(429), Raw(0), Raw(200, "{", {"Content-Length": "99"})])
def test_a_passing_fault_is_tried_again(monkeypatch, fault):
    with scripted(monkeypatch, fault, fault, SECOND):
        assert choose() == 1


def test_tries_are_bounded_and_a_failure_is_not_cached(monkeypatch):
    with scripted(monkeypatch, Raw(500, "overloaded")) as server:
        with pytest.raises(LlmError, match="HTTP 500 'overloaded'"):
            choose()
        assert len(server.requests) == endpoint.TRIES
        server.script = [SECOND]
        assert choose() == 1


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (Raw(404), "usually ends in /v1"),
        (Raw(429, headers={"Retry-After": "3600"}), "HTTP 429"),
        (Raw(307, headers={"Location": "/elsewhere"}), "HTTP 307"),
        (Raw(200, "<html>Sign in</html>"), "did not send a chat completion"),
        (Raw(200, '{"choices": []}'), "did not send a chat completion"),
        (Raw(200, " " * (endpoint.MAX_REPLY_BYTES + 1)), "more than the limit"),
    ],
)
def test_a_lasting_fault_is_not_tried_again(monkeypatch, fault, message):
    with scripted(monkeypatch, fault, SECOND) as server, pytest.raises(LlmError, match=message):
        choose()
    assert len(server.requests) == 1


@pytest.mark.parametrize("slow", [Raw(stall=600), Raw(body=" " * 60_000, drip=0.01)])
def test_the_timeout_bounds_the_whole_reply(monkeypatch, slow):
    monkeypatch.setenv("KGFUSION_LLM_TIMEOUT", "0.3")
    with scripted(monkeypatch, slow), pytest.raises(LlmError, match=r"no reply in 0\.3 s"):
        choose()


def test_a_server_that_has_stopped_is_named(monkeypatch):
    with scripted(monkeypatch, SECOND) as server:
        llm = configured()
    with pytest.raises(LlmError, match=f"127.0.0.1:{server.server_port} does not answer"):
        llm.choose("Which?", ["a"])


@pytest.mark.parametrize(("option", "refusals"), [("response_format", 1), ("max_tokens", 2)])
def test_an_option_that_the_endpoint_refuses_is_given_up_for_good(monkeypatch, option, refusals):
    with scripted(monkeypatch, lambda request: Raw(400) if option in request.body else SECOND) as server:
        assert (choose("One?"), choose("Two?")) == (1, 1)
    assert len(server.requests) == refusals + 2


def test_a_request_refused_for_another_cause_costs_no_option(monkeypatch):
    with scripted(monkeypatch, *[Raw(400, "too long")] * 3, SECOND) as server:
        with pytest.raises(LlmError, match="too long"):
            choose()
        choose()
    assert server.requests[-1].body["temperature"] == 0
    assert server.requests[-1].body["response_format"]["type"] == "json_schema"


def test_a_reply_that_was_cut_off_is_not_used(monkeypatch):
    with (
        scripted(monkeypatch, completion('{"choice": 1}', "length")),
        pytest.raises(LlmReplyError, match="cut"),
    ):
        choose()
