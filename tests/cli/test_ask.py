import json
import shlex

import pytest


@pytest.fixture(autouse=True)
def _on_the_films(films, monkeypatch):
    monkeypatch.setenv("KGFUSION_SERVER", films.address)


def test_an_answer_shows_its_sources_and_what_lost(kgfusion):
    ran = kgfusion("ask", "Harbor Lights", "director")
    _, accepted, rejected = ran.out.splitlines()

    assert (ran.code, ran.err) == (0, "")
    assert "Maren Okafor" in accepted
    assert "archive" in accepted
    assert "rejected: Tomas Eklund  [from fansite]" in rejected


def test_explain_shows_each_claim_as_written(kgfusion):
    out = kgfusion("ask", "Harbor Lights", "director", "--explain").out
    assert "Harbor Lights / director: Okafor, Maren" in out
    assert "3 sources counting as" in out


def test_json_is_the_response_under_its_proto_names(kgfusion):
    ran = kgfusion("ask", "Harbor Lights", "director", "--json", "--source", "fansite", "--no-learn")
    response = json.loads(ran.out)

    assert (response["status"], response["rejected"]) == ("STATUS_ANSWERED", [])
    assert response["answers"][0]["value"] == "Tomas Eklund"
    assert response["answers"][0]["evidence"][0]["match_score"] > 0


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["Harbor Lights 2", "director"], 'no source knows "Harbor Lights 2".\n  nearest: Harbor Lights'),
        (["Harbor Lights", "budget"], 'no source has a relation like "budget"'),
        (["Low Tide", "director", "--where", "year=1850"], 'no "Low Tide" has year 1850'),
    ],
)
def test_unknown_says_what_is_missing_and_is_no_failure(kgfusion, arguments, said):
    ran = kgfusion("ask", *arguments)
    assert ran.code == 0
    assert f"unknown: {said}" in ran.out


def test_a_namesake_comes_with_the_flags_that_choose_it(kgfusion):
    *_, remark, namesake = kgfusion("ask", "Low Tide", "director").out.splitlines()
    flags = shlex.split(namesake[namesake.index("--where") : namesake.index("[from")])

    assert remark.startswith("ambiguous")
    assert "1971" in kgfusion("ask", "Low Tide", "year", *flags).out


@pytest.mark.parametrize(
    ("arguments", "code", "said"),
    [
        (["Harbor Lights"], 2, "ENTITY RELATION"),
        (["a", "b", "--batch", "questions.csv"], 2, "not both"),
        (["a", "b", "--where", "2004"], 2, "RELATION=VALUE"),
        (["a", "b", "--store", "x", "--server", "y"], 2, "not both"),
        (["a", "b", "--method", "guess"], 1, "guess"),
        (["a", "b", "--source", "nobody"], 1, "nobody"),
        (["Nestl\udce9", "b"], 1, "UTF-8"),
        (["--batch", "absent.csv"], 1, "absent.csv"),
    ],
)
def test_a_mistake_is_explained(kgfusion, arguments, code, said):
    ran = kgfusion("ask", *arguments)
    assert (ran.code, ran.out) == (code, "")
    assert said in ran.err


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("q.csv", "entity,relation\nPaper Kites,year\nNo Such Film,year\nCopper Sunday,year\n"),
        (
            "q.csv",
            "\ufeffRelation; Entity\r\nyear;Paper Kites\r\n;\r\n\r\nyear;No Such Film\r\nyear;Copper Sunday",
        ),
        (
            "q.txt",
            "id\tENTITY\trelation\n1\tPaper Kites\tyear\n2\tNo Such Film\tyear\n3\tCopper Sunday\tyear\n",
        ),
    ],
    ids=["plain", "from a spreadsheet", "tabs"],
)
def test_a_batch_gives_one_line_per_question(kgfusion, write, name, text):
    ran = kgfusion("ask", "--batch", write(name, text), "--json")
    lines = [json.loads(line) for line in ran.out.splitlines()]

    assert ran.code == 0
    assert [[answer["value"] for answer in line["answers"]] for line in lines] == [["2002"], [], ["1987"]]
    assert lines[1]["question"] == {"entity": "No Such Film", "relation": "year"}


def test_a_bad_question_of_a_batch_keeps_its_line(kgfusion, write):
    questions = write("q.csv", "entity,relation\nPaper Kites,\nCopper Sunday,year\n")
    ran = kgfusion("ask", "--batch", questions, "--json")
    bad, good = map(json.loads, ran.out.splitlines())

    assert (ran.code, ran.err[:11]) == (1, "question 1:")
    assert (bad["answers"], bad["error"]["reason"]) == ([], "ERROR_REASON_INVALID_REQUEST")
    assert good["answers"][0]["value"] == "1987"
    assert "1987" in kgfusion("ask", "--batch", questions).out


def test_a_batch_needs_its_columns(kgfusion, write):
    ran = kgfusion("ask", "--batch", write("q.csv", "film,field\nPaper Kites,year\n"))
    assert ran.code == 1
    assert "entity and relation, and has: film, field" in ran.err


@pytest.mark.parametrize(
    ("arguments", "shown", "key"),
    [
        (["describe", "Winter Ferry"], "Daniel Achterberg", "facts"),
        (["search", "ferry in winter"], "Winter Ferry", "hits"),
        (["relations"], "directed_by", "fields"),
        (["files"], 'named by "title"', "naming_field"),
        (["sources"], "threshold", "trustworthiness"),
        (["sources", "fansite"], "trust", "copying"),
    ],
)
def test_listings_are_readable_and_exact(kgfusion, arguments, shown, key):
    assert shown in kgfusion(*arguments).out
    lines = kgfusion(*arguments, "--json").out.splitlines()
    assert lines
    assert all(key in json.loads(line) for line in lines)
