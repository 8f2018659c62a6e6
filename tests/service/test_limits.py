"""Changing the limits. Each is tested with its feature, and all together by `benchmarks.limits`."""

import re
from pathlib import Path

import pytest

from kgfusion import limits
from kgfusion.builders import limits as of_files
from kgfusion.client import Variable
from kgfusion.client.errors import LimitExceededError
from kgfusion.errors import InvalidRequestError


@pytest.mark.parametrize(
    ("text", "value"), [("", 4 * 2**30), ("1,000", 1000), (" 64 MiB ", 2**26), ("2GiB", 2**31)]
)
def test_a_limit_is_read_from_the_environment(monkeypatch, text, value):
    monkeypatch.setenv("KGFUSION_MAX_UPLOAD_BYTES", text)
    assert limits.UPLOAD_BYTES.read() == value


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("NESTING", "deep", "a whole number"),
        ("NESTING", "0", "from 1 to 200"),
        ("NESTING", "201", "from 1 to 200"),
        ("NESTLING", "5", "no limit nestling"),
    ],
)
def test_a_bad_setting_is_refused(monkeypatch, name, text, cause):
    monkeypatch.setenv(f"KGFUSION_MAX_{name}", text)
    with pytest.raises(InvalidRequestError, match=cause):
        limits.configure()


def test_the_table_in_the_docs_has_every_limit_with_its_default(monkeypatch):
    page = (Path(__file__).parents[2] / "docs" / "operations.md").read_text()
    rows = dict(
        re.findall(r"^\| `([a-z_]+)` \| ([0-9][^|]*) \|", page.partition("## Limits")[2], re.MULTILINE)
    )
    assert rows.keys() == limits.ALL.keys()
    for name, text in rows.items():
        monkeypatch.setenv(limits.ALL[name].variable, text)
        assert limits.ALL[name].read() == limits.ALL[name].default, name


def test_a_result_past_its_limit_is_an_error_and_not_a_short_result(films, monkeypatch):
    monkeypatch.setattr(limits.RESULT_ROWS, "value", 2)
    assert len(list(films.query("SELECT * { ?film :year ?y } LIMIT 2"))) == 2
    with pytest.raises(LimitExceededError, match="KGFUSION_MAX_RESULT_ROWS"):
        list(films.query("SELECT * { ?film :year ?y }"))
    with pytest.raises(LimitExceededError, match="KGFUSION_MAX_RESULT_ROWS"):
        list(films.match([(Variable("film"), "year", Variable("y"))]))


def test_entity_expansion_can_be_lowered(client, write, monkeypatch):
    records = f"<r><name>{'n' * 30}</name><x>&e;</x></r>" * 8000
    file = write("a.xml", f'<!DOCTYPE a [<!ENTITY e "{"word " * 30}">]><a>{records}</a>')
    assert not client.add(file).refused
    monkeypatch.setattr(of_files.ENTITY_EXPANSION, "value", 2)
    assert "KGFUSION_MAX_ENTITY_EXPANSION" in client.add(file).refused[file].message
