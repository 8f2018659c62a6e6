"""Small cases that each pin one behaviour from file to answer.

A case is a folder of `sources/` and an `expect.json`. There `answers` lists the accepted values in any
order, an inner list gives spellings that are equally right, and an empty list means no answer.
"""

import json
from pathlib import Path

import pytest

CASES = sorted(path.parent for path in (Path(__file__).parent / "cases").glob("*/expect.json"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_case(client, case):
    expect = json.loads((case / "expect.json").read_text("utf-8"))
    refusals = [error.message for error in client.add(case / "sources").refused.values()]
    if "refused" in expect:
        assert len(refusals) == 1
        assert expect["refused"] in refusals[0]
        assert expect["refused"] not in [file.filename for file in client.files()]
        return
    assert not refusals

    outcomes = client.ask_batch((asked["entity"], asked["relation"]) for asked in expect["ask"])
    for asked, outcome in zip(expect["ask"], outcomes, strict=True):
        assert outcome.HasField("response"), outcome.error.message
        got = {answer.value for answer in outcome.response.answers}
        wanted = [{each} if isinstance(each, str) else set(each) for each in asked["answers"]]
        assert len(got) == len(wanted), (expect["why"], asked, got)
        assert all(got & spellings for spellings in wanted), (expect["why"], asked, got)
