import subprocess
import sys

import pytest

from kgfusion.errors import LlmError
from kgfusion.llm.adapter import configured
from tests.llm.scripted import Raw, scripted


def test_it_is_off_whatever_openai_variables_say(monkeypatch):
    with scripted(monkeypatch, {"choice": 1}) as server:
        monkeypatch.delenv("KGFUSION_LLM_URL")
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("OPENAI_API_KEY", "theirs")
        assert configured() is None


def test_only_its_own_key_is_sent(monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "theirs")
    monkeypatch.delenv("KGFUSION_LLM_KEY", raising=False)
    with scripted(monkeypatch, {"choice": 1}) as server:
        configured().choose("Which?", ["a"])
        monkeypatch.setenv("KGFUSION_LLM_KEY", "ours\n")
        configured().choose("Which?", ["a"])
    assert [request.headers["Authorization"] for request in server.requests] == [None, "Bearer ours"]
    assert "theirs" not in "".join(str(request.headers) for request in server.requests)


def test_a_message_never_shows_the_key(monkeypatch):
    monkeypatch.setenv("KGFUSION_LLM_KEY", "sesame")
    with scripted(monkeypatch, Raw(401, "Wrong key: sesame")), pytest.raises(LlmError) as caught:
        configured().choose("Which?", ["a"])
    assert str(caught.value).endswith("HTTP 401 'Wrong key: ***'; check KGFUSION_LLM_KEY")


@pytest.mark.parametrize("tail", ["", "/", "/chat/completions"])
def test_the_url_may_be_written_with_its_tail(monkeypatch, tail):
    with scripted(monkeypatch, {"choice": 1}) as server:
        monkeypatch.setenv("KGFUSION_LLM_URL", f"{server.url}{tail}?api-version=1")
        configured().choose("Which?", ["a"])
    assert server.requests[0].path == "/v1/chat/completions?api-version=1"


def test_a_local_model_is_not_reached_through_the_proxy(monkeypatch):
    with scripted(monkeypatch, {"choice": 0}) as proxy, scripted(monkeypatch, {"choice": 1}):
        monkeypatch.setenv("http_proxy", proxy.url.removesuffix("/v1"))
        monkeypatch.setenv("no_proxy", "")
        assert configured().choose("Which?", ["a"]) == 0
    assert not proxy.requests


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("URL", "localhost:8000"),
        ("URL", "http://127.0.0.1:port"),
        ("MODEL", " "),
        ("KEY", "a\nb"),
        ("TIMEOUT", "soon"),
        ("TIMEOUT", "nan"),
        ("TIMEOUT", "0"),
    ],
)
def test_a_wrong_setting_is_named(monkeypatch, name, value):
    with scripted(monkeypatch, ""):
        monkeypatch.setenv(f"KGFUSION_LLM_{name}", value)
        with pytest.raises(LlmError, match=f"KGFUSION_LLM_{name} must"):
            configured()


def test_a_server_starts_without_the_libraries_of_the_llm_and_of_mcp():
    code = (
        "import sys, kgfusion.cli.main, kgfusion.service.server;"
        "print({'tenacity', 'pydantic', 'mcp'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
