"""Suggestions, through a real server."""

import csv
import io

import pytest

from kgfusion.client import ServiceError
from kgfusion.v1 import schemas_pb2 as pb
from tests.llm.scripted import scripted
from tests.schema_matching.shop import GOLD, SCHEMAS, TARGET, by_column, dotted, file, mapped


def rows(content: bytes) -> list[list[str]]:
    return list(csv.reader(line for line in io.StringIO(content.decode()) if not line.startswith("#")))


def test_abbreviated_columns_go_to_the_right_table_with_no_labels(client):
    matching = client.match_schemas(*SCHEMAS).matching
    assert mapped(matching) == {source: [target] for source, target in GOLD.items()}
    assert by_column(matching)["cust.xq7"].status == pb.MATCH_STATUS_UNLIKELY
    assert "employee.birth_date" in map(dotted, matching.unmapped_targets)
    assert not set(GOLD.values()) & set(map(dotted, matching.unmapped_targets))
    for match in matching.columns:
        scores = [each.score for each in match.suggestions]
        assert len(scores) == 3
        assert scores == sorted(scores, reverse=True)
        assert all(each.reasons for each in match.suggestions if each.mapped)


def test_a_schema_maps_wholly_to_itself_and_not_at_all_to_a_stranger(client):
    own = mapped(client.match_schemas(SCHEMAS[1], SCHEMAS[1]).matching)
    assert len(own) == TARGET.count("\n") - 1
    assert all(targets == [source] for source, targets in own.items())
    stars = file("stars.sql", "CREATE TABLE star (luminosity real, parallax real, spectral_class text)")
    assert mapped(client.match_schemas(stars, SCHEMAS[1]).matching) == {}


def test_one_to_one_gives_a_contested_target_to_one_column(client):
    source = file("c.sql", "CREATE TABLE customer (email text, email_addr text, birth_date date)")
    free, strict = (
        mapped(client.match_schemas(source, SCHEMAS[1], options=pb.MatchingOptions(one_to_one=one)).matching)
        for one in (False, True)
    )
    assert list(free.values()).count(["customer.email_address"]) == 2
    assert list(strict.values()).count(["customer.email_address"]) == 1
    assert sorted(strict.values()) == [["customer.birth_date"], ["customer.email_address"]]


def test_strict_types_rule_out_what_otherwise_only_loses_points(client):
    source = file("c.sql", "CREATE TABLE customer (birth_date int)")
    lenient, strict = (
        client.match_schemas(
            source, SCHEMAS[1], settings=pb.MatcherSettings(strict_types=flag)
        ).matching.columns[0]
        for flag in (False, True)
    )
    assert dotted(lenient.suggestions[0].target) == "customer.birth_date"
    assert "birth_date" not in [each.target.column for each in strict.suggestions]


def test_single_columns_and_names_with_no_letters_are_matched(client):
    source, target = file("a.csv", "column,type\n???,\n"), file("b.csv", "column,type\n名前,\n")
    response = client.match_schemas(source, target, settings=pb.MatcherSettings(with_featurizers=["bert"]))
    assert rows(response.files.suggestions)[1][:4] == ["a", "???", "b", "名前"]
    assert 0 <= response.matching.columns[0].suggestions[0].score <= 1


def test_no_cell_is_a_formula_and_other_names_are_exact(client):
    source = file("s.csv", 'table,column\n#1,=1+1\n#1,@id\n#1,"Größe, in ""cm"""\n')
    client.open_review("r", source, SCHEMAS[1])
    client.label_column("r", "=1+1", "total_amount")
    files = client.download_review("r", options=pb.MatchingOptions(top=1))
    assert [row[:2] for row in rows(files.suggestions)[1:]] == [
        ["#1", "'=1+1"],
        ["#1", "'@id"],
        ["#1", 'Größe, in "cm"'],
    ]
    again = client.match_schemas(
        source, SCHEMAS[1], labels=pb.SchemaFile(filename="m.csv", content=files.mapping)
    )
    assert mapped(again.matching, "accepted") == {"#1.=1+1": ["sales_order.total_amount"]}


def test_suggestions_are_not_taken_for_labels(client):
    suggestions = pb.SchemaFile(filename="m.csv", content=client.match_schemas(*SCHEMAS).files.suggestions)
    with pytest.raises(ServiceError, match="ranks several suggestions"):
        client.match_schemas(*SCHEMAS, labels=suggestions)


def test_limits_and_unknown_settings_are_refused(client):
    wide = file("w.csv", "column,type\n" + "".join(f"c{n},int\n" for n in range(2000)))
    with pytest.raises(ServiceError, match="limit of 3,000,000 pairs"):
        client.match_schemas(wide, wide)
    with pytest.raises(ServiceError, match="no featurizer 'magic'"):
        client.match_schemas(*SCHEMAS, settings=pb.MatcherSettings(with_featurizers=["magic"]))
    with pytest.raises(ServiceError, match="from 1 to 50"):
        client.match_schemas(*SCHEMAS, options=pb.MatchingOptions(top=51))


def test_the_llm_reorders_doubts_and_may_fail_for_one_column(client, monkeypatch):
    def choose(request):
        question, options = request.data["question"], request.data["options"]
        if "cust.dob" in question:
            return {
                "choice": next(
                    int(n) for n, text in options.items() if text.startswith("employee.birth_date")
                )
            }
        return "no idea" if "cust.eml" in question else {"choice": 0}

    with scripted(monkeypatch, choose):
        labels = file("l.csv", "source,target\nfname,customer.given_name\n")
        matching = client.match_schemas(
            *SCHEMAS, labels=labels, options=pb.MatchingOptions(rerank=True)
        ).matching
    before, after = (
        by_column(each) for each in (client.match_schemas(*SCHEMAS, labels=labels).matching, matching)
    )
    assert mapped(matching)["cust.dob"] == ["employee.birth_date"]
    assert after["cust.dob"].suggestions[0].reasons[0] == "chosen by the LLM"
    assert after["ord.ord_dt"].match_probability == pytest.approx(before["ord.ord_dt"].match_probability / 2)
    assert (after["cust.eml"], after["cust.fname"]) == (before["cust.eml"], before["cust.fname"])


def test_reranking_without_an_llm_says_how_to_set_one(client, monkeypatch):
    monkeypatch.delenv("KGFUSION_LLM_URL", raising=False)
    with pytest.raises(ServiceError, match="KGFUSION_LLM_URL"):
        client.match_schemas(*SCHEMAS, options=pb.MatchingOptions(rerank=True))
