"""`match-schema` and the commands around it."""

import io
import json

import pytest

from tests.schema_matching.shop import SOURCE, TARGET


@pytest.fixture
def match(kgfusion, write, tmp_path, monkeypatch):
    write("shop.sql", SOURCE), write("model.csv", TARGET)
    monkeypatch.chdir(tmp_path)

    def match(*options, typed=()):
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\n" for line in typed)))
        return kgfusion("match-schema", "shop.sql", "model.csv", *options)

    return match


def test_it_works_with_no_store_and_writes_the_top_k(match, tmp_path):
    ran = match("--top", 5, "-o", "out.csv")
    lines = (tmp_path / "out.csv").read_text().splitlines()
    assert (ran.code, len(lines)) == (0, 1 + 11 * 5)
    assert lines[0] == "source_table,source_column,target_table,target_column,score"
    assert lines[1].startswith("cust,cust_id,customer,customer_id,0.")
    assert "9 proposed" in ran.out


def test_it_never_overwrites_a_schema(match, tmp_path):
    assert match("-o", "model.csv").code == 1
    assert (tmp_path / "model.csv").read_text() == TARGET


def test_a_review_at_the_prompt_goes_on_where_it_stopped(match, kgfusion, tmp_path):
    typed = ["g cust.xq7", "/region customer", "1", "g ord.xq7", "nonsense", "9", "n", "g dob", "r", "u", "1"]
    first = match("-i", typed=typed)
    assert first.code == 0
    assert "has no column 'nonsense'" in first.out
    assert "2 accepted, 8 proposed, 1 with no match" in first.out
    assert "3 steps so far" in match("-i", "--mapping", "map.csv", typed=["g ord_dt", "t", "y", "q"]).err
    mapping = (tmp_path / "map.csv").read_text()
    assert "cust,xq7,customer,region_code,1.0000,accepted" in mapping
    assert "ord,xq7,,,,no match" in mapping
    assert json.loads(kgfusion("schema-reviews", "--json").out)["accepted"] == 6


def test_labels_of_a_loaded_source_are_applied(kgfusion, write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    kgfusion("add", write("people.csv", "name,zz9\nAda Byron,North\nAlan Turing,South\n"))
    labels = write("labels.csv", "source_column,target_table,target_column\nzz9,customer,region_code\n")
    kgfusion("match-schema", "people", write("model.csv", TARGET), "--review", "r", "--labels", labels)
    assert "1 field mapped" in kgfusion("apply-mapping", "r").out
    assert "North" in kgfusion("ask", "Ada Byron", "region code").out
