import gzip

import pytest

from kgfusion.builders.limits import DOCUMENT_CHARS
from kgfusion.ingestion.documents import MAX_FAILURES_IN_A_ROW
from kgfusion.v1.errors_pb2 import ERROR_REASON_LLM
from tests.llm.scripted import Raw, claim, scripted

NOTES = "# Café Tarn\n\nCafé Tarn opened in 1975.\nIt is owned by Ida\nBerg. It is not in Oslo.\n"
CLAIMS = {
    "claims": [
        claim("Café Tarn", "opened", "1975", "Café Tarn opened in 1975"),
        claim("Café Tarn", "owner", "Ida Berg", "It is owned by Ida Berg"),
        claim("Café Tarn", "city", "Oslo", "It is not in Oslo", negated=True),
        claim("Café Tarn", "city", "Lima", "It is in Lima"),
    ]
}
LONG = NOTES + "".join(f"\nVisitor {n} came by.\n" for n in range(500))


def refusal(client, path):
    return client.add(path).refused[path]


def test_each_claim_is_tied_to_its_words(client, write, monkeypatch):
    with scripted(monkeypatch, CLAIMS):
        [file] = client.add(write("notes.md", NOTES)).files
    assert (file.name, file.format, file.triple_count, file.naming_field) == ("notes", "Document", 2, "")
    assert file.skipped == {
        "denials, which a source cannot hold": 1,
        "claims that are not in the text as the LLM gave them": 1,
    }
    [answer] = client.ask("Café Tarn", "owner").answers
    assert (answer.value, answer.evidence[0].place) == ("Ida Berg", "line 4, characters 39-62")
    assert NOTES[39:62] == "It is owned by Ida\nBerg"
    assert not client.ask("Café Tarn", "city").answers


def test_a_document_is_fused_with_tables(client, write, monkeypatch):
    tables = [
        write(f"{name}.csv", f"name,opened\nCafé Tarn,{year}\n") for name, year in (("a", 1975), ("b", 1980))
    ]
    with scripted(monkeypatch, CLAIMS):
        client.add(*tables, write("notes.txt", NOTES))
    [answer] = client.ask("Café Tarn", "opened").answers
    assert (answer.value, {each.source for each in answer.evidence}) == ("1975", {"a", "notes"})


def test_encoding_line_ends_and_gzip_change_no_claim(client, tmp_path, monkeypatch):
    path = tmp_path / "notes.txt.gz"
    path.write_bytes(gzip.compress(NOTES.replace("\n", "\r\n").encode("utf-16")))
    with scripted(monkeypatch, CLAIMS):
        client.add(path)
    [answer] = client.ask("Café Tarn", "owner").answers
    assert (answer.value, answer.evidence[0].place[:7]) == ("Ida Berg", "line 4,")


def test_without_an_llm_it_says_what_to_configure_and_tables_still_load(client, write, monkeypatch):
    monkeypatch.delenv("KGFUSION_LLM_URL", raising=False)
    notes = write("notes.txt", NOTES)
    added = client.add(notes, write("firms.txt", "name\tcity\nAmber\tOslo\n"))
    assert [file.name for file in added.files] == ["firms"]
    assert added.refused[notes].reason == ERROR_REASON_LLM
    assert added.refused[notes].message.startswith("notes.txt: it is a document")
    assert "KGFUSION_LLM_URL" in added.refused[notes].message


def test_only_a_document_that_is_named_goes_to_the_llm(client, write, monkeypatch):
    readme = write("data/README.md", NOTES)
    write("data/firms.csv", "name,city\nAmber,Oslo\n")
    with scripted(monkeypatch, CLAIMS) as server:
        added = client.add(readme.parent, write("shops.txt", "name;city\nBirch;Lima\n"))
    assert (len(added.files), added.passed_over, added.refused, server.requests) == (2, [readme], {}, [])


def test_an_endpoint_that_fails_midway_leaves_the_source_as_it_was(client, write, monkeypatch):
    with scripted(monkeypatch, CLAIMS, {"claims": []}, Raw(401)):
        client.add(write("notes.txt", NOTES))
        assert "HTTP 401" in refusal(client, write("notes.txt", LONG)).message
    assert client.ask("Café Tarn", "opened").answers[0].value == "1975"


def test_a_passage_with_no_valid_reply_is_counted(client, write, monkeypatch):
    events = []
    with scripted(monkeypatch, CLAIMS, "no", "no", {"claims": []}):
        [file] = client.add(write("notes.txt", LONG), on_event=events.append).files
    assert (file.triple_count, file.skipped["passages for which the LLM gave no valid reply"]) == (2, 1)
    assert any(0 < event.progress.fraction < 1 for event in events if event.progress.stage == "reading")


def test_a_model_that_cannot_keep_the_form_is_soon_given_up(client, write, monkeypatch):
    with scripted(monkeypatch, "no") as server:
        assert "not the JSON asked for" in refusal(client, write("notes.txt", LONG)).message
    assert len(server.requests) == 2 * MAX_FAILURES_IN_A_ROW


@pytest.mark.parametrize(
    ("text", "cause", "calls"),
    [
        pytest.param("What a day!", "found no claim in it; skipped 4", 1, id="no claims"),
        pytest.param("", "the file is empty", 0, id="empty"),
        pytest.param("a" * DOCUMENT_CHARS.value + "!", "document size limit", 0, id="too long"),
    ],
)
def test_a_refusal_names_its_cause(client, write, monkeypatch, text, cause, calls):
    with scripted(monkeypatch, CLAIMS) as server:
        assert cause in refusal(client, write("notes.txt", text)).message
    assert len(server.requests) == calls
