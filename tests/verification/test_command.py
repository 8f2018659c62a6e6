import json
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import pytest

from kgfusion.client import Client
from tests.conftest import Ran

Command = Callable[..., Ran]
Write = Callable[[str, str], Path]


def test_one_json_line_for_each_statement(films: Client, kgfusion: Command, write: Write) -> None:
    lines = [
        {"text": "Winter Ferry is from 2011."},
        {"subject": "Winter Ferry", "predicate": "year", "object": 2012},
        ["Silent Moon", "director", "Bo Lund"],
    ]
    path = write("statements.jsonl", "\n".join(map(json.dumps, lines)))
    ran = kgfusion("verify", path, "--json", "--server", films.address)
    verdicts = [json.loads(line)["verdict"] for line in ran.out.splitlines()]
    assert (ran.code, verdicts) == (0, ["VERDICT_SUPPORTED", "VERDICT_REFUTED", "VERDICT_UNKNOWN"])


def test_a_corrected_copy(films: Client, kgfusion: Command, write: Write, tmp_path: Path) -> None:
    path, copy = tmp_path / "films.csv", tmp_path / "copy.csv"
    path.write_text("title,director\nHarbor Lights,Tomas Eklund\nSilent Moon,\n", "utf-16")
    own = write("notes.csv", "title,director\nSilent Moon,Bo Lund\n")
    ran = kgfusion("verify", path, "-o", copy, "--with-source", own, "--server", films.address)
    assert "Harbor Lights / director: Tomas Eklund -> Maren Okafor" in ran.out
    assert copy.read_text() == "title,director\nHarbor Lights,Maren Okafor\nSilent Moon,Bo Lund\n"


def test_a_bad_line_is_named(films: Client, kgfusion: Command, write: Write) -> None:
    ran = kgfusion("verify", write("a.jsonl", '{"text": "Hi"}\n{"claim": 1}\n'), "--server", films.address)
    assert ran.code == 1
    assert "line 2" in ran.err


@pytest.mark.parametrize(
    ("reply", "shown"),
    [
        ("Harbor Lights was directed by Tomas Eklund.", "Harbor Lights was directed by Maren Okafor."),
        ("Harbor Lights won an Oscar.", "I could not confirm an answer from my sources."),
    ],
)
def test_the_example_guards_a_reply(films: Client, reply: str, shown: str) -> None:
    example = Path(__file__).parents[2] / "examples" / "guard_reply.py"
    assert (
        subprocess.check_output([sys.executable, example, films.address, reply], text=True).strip() == shown
    )
