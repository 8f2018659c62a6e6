"""Reviews, through a real server."""

import threading

import pytest

from kgfusion.client import Client, ServiceError
from kgfusion.client.schemas import decision
from kgfusion.service.server import serve
from kgfusion.v1 import schemas_pb2 as pb
from tests.schema_matching.shop import SCHEMAS, SOURCE, TARGET, by_column, dotted, file, mapped


def test_a_label_teaches_a_namesake_and_undo_takes_it_all_back(client):
    before = client.open_review("r", *SCHEMAS)
    after = client.label_column("r", "cust.xq7", "customer.region_code")
    assert dotted(by_column(after.matching)["ord.xq7"].suggestions[0].target) == "sales_order.region_code"
    assert "cust.xq7" not in map(dotted, after.matching.questions)
    undone = client.undo_review_step("r")
    assert (undone.review, dotted(undone.undone[0].source)) == (before, "cust.xq7")
    with pytest.raises(ServiceError, match="nothing to undo"):
        client.undo_review_step("r")


def test_each_action(client):
    client.open_review("r", *SCHEMAS)

    def dob(action, *targets):
        match = by_column(client.decide_matches("r", [decision(action, "DOB", *targets)]).matching)[
            "cust.dob"
        ]
        return match, sorted(each.target.table for each in match.suggestions if each.accepted)

    match, _ = dob("reject", "customer.birth_date")
    assert list(map(dotted, match.rejected)) == ["customer.birth_date"]
    assert "customer.birth_date" not in [dotted(each.target) for each in match.suggestions]
    dob("accept", "customer.birth_date")
    assert dob("accept", "employee.birth_date")[1] == ["customer", "employee"]
    assert dob("label", "order_date")[1] == ["sales_order"]
    match, _ = dob("label")
    assert (match.status, list(match.suggestions)) == (pb.MATCH_STATUS_NO_MATCH, [])
    assert dob("clear")[0].status == pb.MATCH_STATUS_PROPOSED


def test_keys_are_asked_about_first_by_the_anchor_strategy(client):
    review = client.open_review(
        "r", *SCHEMAS, options=pb.MatchingOptions(selection=pb.QUESTION_SELECTION_ANCHOR)
    )
    asked = list(map(dotted, review.matching.questions))
    assert set(asked[:3]) == {"cust.cust_id", "ord.ord_id", "ord.cust_id"}
    assert asked[3].endswith("xq7")


def test_a_step_with_a_mistake_stores_nothing(client):
    client.open_review("r", *SCHEMAS)
    good = decision("accept", "eml", "email_address")
    with pytest.raises(ServiceError, match=r"the nearest is 'customer\.birth_date'"):
        client.decide_matches("r", [good, decision("accept", "dob", "customer.birthdate")])
    with pytest.raises(ServiceError, match="in 2 tables"):
        client.decide_matches("r", [good, decision("accept", "dob", "birth_date")])
    assert client.review("r").summary.steps == 0


def test_a_review_survives_a_restart_and_a_change_of_schema(tmp_path):
    with serve(tmp_path, "127.0.0.1:0") as address, Client(address) as client:
        client.open_review("r", *SCHEMAS)
        client.accept_match("r", "eml", "email_address")
        before = client.accept_match("r", "tot_amt", "total_amount")
    for cached in (tmp_path / "cache" / "schemas").iterdir():
        cached.write_bytes(b"damaged")
    with serve(tmp_path, "127.0.0.1:0") as address, Client(address) as client:
        assert client.review("r") == before
        changed = client.open_review("r", file("2.sql", SOURCE.replace("eml", "tel").upper()), SCHEMAS[1])
        assert mapped(changed.matching, "accepted") == {"ORD.TOT_AMT": ["sales_order.total_amount"]}
        assert changed.summary.stale_decisions == 1
        shrunk = client.open_review("r", SCHEMAS[0], file("2.csv", TARGET.replace("total_amount", "gross")))
        assert list(mapped(shrunk.matching, "accepted")) == ["cust.eml"]
        client.delete_review("r")
        assert client.reviews() == []
        assert client.open_review("r", *SCHEMAS).summary.steps == 0


def test_labels_follow_a_table_that_is_named_after_its_file(client):
    client.open_review("r", file("v1.csv", "column,type\neml,text\n"), SCHEMAS[1])
    client.accept_match("r", "eml", "email_address")
    assert (
        client.open_review("r", file("v2.csv", "column,type\neml,text\nx,int\n"), SCHEMAS[1]).summary.accepted
        == 1
    )


def test_importing_is_one_step_and_a_second_import_undoes_nothing(client):
    mapping = file("m.csv", "Source Table;Source Column;Target Table;Target Column\n"
                   "cust;dob;employee;birth_date\ncust;xq7;;\ncust;gone;customer;given_name\n")  # fmt: skip
    client.open_review("r", *SCHEMAS)
    response = client.import_mapping("r", mapping)
    summary = response.review.summary
    assert (summary.accepted, summary.no_match, summary.steps) == (1, 1, 1)
    assert list(map(dotted, response.imported.unknown)) == ["cust.gone"]
    client.label_column("r", "dob", "customer.birth_date")
    assert mapped(client.import_mapping("r", mapping).review.matching, "accepted") == {
        "cust.dob": ["customer.birth_date"]
    }


def test_suggestions_come_before_the_pair_classifier_is_trained(client):
    assert client.open_review(
        "r", *SCHEMAS, settings=pb.MatcherSettings(with_featurizers=["bert"])
    ).pretraining
    for thread in threading.enumerate():
        if thread.name == "kgfusion-pretraining":
            thread.join()
    assert not client.label_column("r", "eml", "email_address").pretraining


def test_an_applied_mapping_lets_the_targets_words_find_a_field(client, write):
    client.add(write("people.csv", "name,zz9\nAda Byron,North\nAlan Turing,South\n"))
    client.open_review("r", "people", SCHEMAS[1])
    with pytest.raises(ServiceError, match="accept some first"):
        client.apply_mapping("r")
    client.label_column("r", "zz9", "customer.region_code")
    assert not client.ask("Ada Byron", "region_code").answers
    assert [list(each.names) for each in client.apply_mapping("r").fields] == [
        ["customer.region_code", "region_code"]
    ]
    for relation in ("region_code", "customer.region_code"):
        assert client.ask("Ada Byron", relation).answers[0].value == "North"
    client.clear_mapping("people")
    assert not client.ask("Ada Byron", "region_code").answers


def test_a_review_of_a_file_applies_to_the_source_that_holds_one_of_its_tables(client, write):
    client.add(write("export.csv", "name,XQ7\nAda Byron,North\nAlan Turing,South\n"))
    client.open_review("r", *SCHEMAS)
    client.label_column("r", "cust.xq7", "customer.region_code")
    with pytest.raises(ServiceError, match="say which of its tables"):
        client.apply_mapping("r", "export")
    assert client.apply_mapping("r", "export", table="cust").fields[0].field == "XQ7"


def test_an_edited_mapping_replaces_the_target_that_it_corrects(client):
    client.open_review("r", *SCHEMAS)
    client.accept_match("r", "dob", "employee.birth_date")
    edited = file("m.csv", "source_column,target_column\ndob,customer.birth_date\ndob,order_date\n")
    accepted = mapped(client.import_mapping("r", edited).review.matching, "accepted")
    assert sorted(accepted["cust.dob"]) == ["customer.birth_date", "sales_order.order_date"]
