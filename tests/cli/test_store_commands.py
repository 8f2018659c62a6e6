"""Commands that change a store."""

import json

import pytest

TABLE = "title,director\nWinter Ferry,Ada Quill\n"


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_without_a_server_the_store_lasts_from_command_to_command(kgfusion, write, tmp_path):
    write("a.csv", TABLE)
    added = kgfusion("add", "a.csv")
    assert (added.code, added.err) == (0, "")
    assert added.out.startswith("added a (a.csv, CSV")
    assert (tmp_path / ".kgfusion").is_dir()

    assert "Ada Quill" in kgfusion("ask", "Winter Ferry", "director").out
    assert json.loads(kgfusion("add", tmp_path, "--json").out)["added"]["replaced"]
    assert kgfusion("remove", "a").code == 0
    assert "empty" in kgfusion("sources").out


@pytest.mark.parametrize("arguments", [["ask", "a", "b"], ["sources"], ["search", "a"], ["remove", "a"]])
def test_only_add_makes_a_store(kgfusion, tmp_path, arguments):
    ran = kgfusion(*arguments)
    assert ran.code == 1
    assert "kgfusion add" in ran.err
    assert not any(tmp_path.iterdir())


def test_a_flag_outranks_the_environment(kgfusion, films, monkeypatch):
    monkeypatch.setenv("KGFUSION_STORE", "from-variable")
    assert "no store at from-variable" in kgfusion("sources").err
    monkeypatch.setenv("KGFUSION_SERVER", films.address)
    assert "archive" in kgfusion("sources").out
    assert "no store at from-flag" in kgfusion("sources", "--store", "from-flag").err


def test_add_names_what_it_refused_and_passed_over(kgfusion, write):
    write("data/cut.json", '[{"title": "Wi')
    write("data/good.csv", TABLE)
    write("data/notes.docx", "not data")
    ran = kgfusion("add", "data")
    refused, passed_over = ran.err.splitlines()

    assert ran.code == 1
    assert ran.out.startswith("added good")
    assert refused.startswith("refused: cut.json")
    assert passed_over == "passed over 1 file in no data format: data/notes.docx"


def test_add_fails_when_there_is_nothing_to_add(kgfusion, films, tmp_path):
    ran = kgfusion("add", tmp_path, "--server", films.address)
    assert ran.code == 1
    assert "no file to add" in ran.err


def test_a_value_is_shown_as_text(kgfusion, client, write):
    value = "[bold]Ada\x1b[2J\x9b\u2028\u202e Quill"
    client.add(write("a.json", json.dumps([{"title": "Winter Ferry", "motto": value}])))
    asking = ("ask", "Winter Ferry", "motto", "--server", client.address)

    readable, exact = kgfusion(*asking, "--explain").out, kgfusion(*asking, "--json").out

    assert r"[bold]Ada\u001b[2J\u009b\u2028\u202e Quill" in readable
    assert (readable + exact).replace("\n", "").isprintable()
    assert json.loads(exact)["answers"][0]["evidence"][0]["text"] == value


def test_an_answer_is_corrected_withdrawn_and_confirmed(kgfusion, own_films, monkeypatch):
    monkeypatch.setenv("KGFUSION_SERVER", own_films.address)
    asking = ("Harbor Lights", "director")

    def answer():
        response = own_films.ask(*asking)
        return [answer.value for answer in response.answers], response.confirmed

    assert "confirmed by a user" in kgfusion("correct", *asking, "Ada Quill").out
    assert answer() == (["Ada Quill"], True)
    assert "given by a user" in kgfusion("ask", *asking, "--explain").out
    assert kgfusion("withdraw", *asking).code == 0
    assert answer() == (["Maren Okafor"], False)
    assert kgfusion("confirm", *asking).code == 0
    assert answer() == (["Maren Okafor"], True)


def test_a_prior_is_set_shown_and_cleared(kgfusion, own_films, monkeypatch):
    monkeypatch.setenv("KGFUSION_SERVER", own_films.address)

    assert kgfusion("prior", "fansite", "0.25").code == 0
    assert "(prior 0.25)" in kgfusion("sources").out
    assert kgfusion("prior", "fansite", "auto").code == 0
    assert "prior" not in kgfusion("sources").out
    codes = [
        kgfusion("prior", *bad).code for bad in (["fansite", "7"], ["fansite", "nan"], ["nobody", "0.5"])
    ]
    assert codes == [1, 1, 1]
    assert kgfusion("prior", "fansite", "high").code == 2


def test_cardinality_is_overridden_and_handed_back(kgfusion, own_films):
    def writers(setting):
        assert kgfusion("cardinality", "writer", setting, "--server", own_films.address).code == 0
        response = own_films.ask("The Ninth Signal", "writer")
        return response.multi_valued, len(response.answers)

    assert [writers(setting) for setting in ("single", "multi", "auto")] == [(False, 1), (True, 2), (True, 2)]
