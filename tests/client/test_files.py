import os

import pytest

from kgfusion.client import ServiceError
from kgfusion.v1 import errors_pb2


def table(director):
    return f"title,director\nWinter Ferry,{director}\n"


def director(client):
    return [answer.value for answer in client.ask("Winter Ferry", "director").answers]


def test_a_file_is_added_replaced_and_removed(client, write):
    events = []
    (file,) = client.add(write("a.csv", table("Ada Quill")), on_event=events.append).files
    assert (file.name, file.format, file.naming_field, file.record_count) == ("a", "CSV", "title", 1)
    assert any(event.HasField("progress") and event.origin.endswith("a.csv") for event in events)
    assert (file.replaced, director(client)) == (False, ["Ada Quill"])

    (file,) = client.add(write("a.csv", table("Bram Stoltz"))).files
    assert (file.replaced, director(client)) == (True, ["Bram Stoltz"])

    client.remove("a")
    assert (client.files(), client.sources(), director(client)) == ([], [], [])
    with pytest.raises(ServiceError) as failure:
        client.remove("a")
    assert failure.value.reason == errors_pb2.ERROR_REASON_NOT_FOUND


def test_a_folder_is_searched_to_the_bottom(client, write, tmp_path):
    for name in ("a.csv", "deep/er/b.CSV", ".hidden.csv", ".git/c.csv", "~$a.xlsx", ".~lock.a.csv#"):
        write(name, table("Ada Quill"))
    notes = write("deep/notes.docx", "not data")
    (tmp_path / "deep/loop").symlink_to(tmp_path)
    os.mkfifo(tmp_path / "pipe.csv")

    added = client.add(tmp_path, tmp_path / "a.csv")

    assert [file.filename for file in added.files] == ["a.csv", "b.CSV"]
    assert (added.passed_over, added.refused) == ([notes], {})


def test_each_bad_file_is_refused_alone(client, write, tmp_path):
    cut, notes, gone = write("cut.json", '[{"title": "Wi'), write("notes.docx", "x"), tmp_path / "gone.csv"
    first, second = write("1/a.csv", table("Ada Quill")), write("2/a.csv", table("Bram Stoltz"))

    added = client.add(cut, notes, gone, first, second)

    assert {path: error.reason for path, error in added.refused.items()} == {
        cut: errors_pb2.ERROR_REASON_UNREADABLE_FILE,
        notes: errors_pb2.ERROR_REASON_UNREADABLE_FILE,
        gone: errors_pb2.ERROR_REASON_UNREADABLE_FILE,
        second: errors_pb2.ERROR_REASON_NAME_TAKEN,
    }
    assert "No such file" in added.refused[gone].message
    assert director(client) == ["Ada Quill"]


def test_options_reach_the_reader(client, tmp_path):
    path = tmp_path / "a.csv"
    path.write_bytes("shop,title,code,city\nNorth,Winter Ferry,WF-1,Tromsø\n".encode("cp865"))
    (file,) = client.add(path, name="stock", key="code", source_column="shop", encoding="cp865").files

    (answer,) = client.ask("WF-1", "city").answers
    assert (answer.value, answer.evidence[0].source, file.name) == ("Tromsø", "North", "stock")


def test_a_file_larger_than_a_message_arrives_whole(client, write):
    client.add(write("a.json", "[" + " " * 5_000_000 + '{"title": "Winter Ferry", "director": "Ada Quill"}]'))
    assert director(client) == ["Ada Quill"]


def test_one_name_is_not_given_to_two_files(films, write):
    with pytest.raises(ValueError, match="one file"):
        films.add(write("a.csv", table("A")), write("b.csv", table("B")), name="both")
