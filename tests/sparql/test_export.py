import csv
import io
import json
from concurrent.futures import ProcessPoolExecutor

import pytest
from rdflib import Graph

from kgfusion.matching.identity import Entity, Member
from kgfusion.query.scan import Scan
from kgfusion.query.spreadsheets import csv_line


def exported(client, format, **options):
    file = io.BytesIO()
    client.export(file, format=format, **options)
    return file.getvalue().decode()


def test_each_entity_comes_once_with_what_a_question_answers(cinema):
    records = [json.loads(line) for line in exported(cinema, "jsonl").splitlines()]
    films = sorted(record["name"] for record in records if "year" in record["facts"])
    assert films == ["Ali", "Crash", "Crash", "Heat", "The Piano"]
    assert len({record["id"] for record in records}) == len(records) == 8
    for record in records:
        if year := record["facts"].get("year"):
            asked = cinema.ask(
                record["name"], "year", where={"year": year["values"][0]["value"]}, learn=False
            )
            assert record["id"] == asked.entity.id
    [director] = (record["facts"]["director"] for record in records if record["name"] == "Heat")
    veracity = round(cinema.ask("Heat", "director", learn=False).answers[0].veracity, 4)
    assert director["values"] == [{"value": "Michael Mann", "veracity": veracity, "sources": ["a", "b"]}]
    assert [value["value"] for value in director["rejected"]] == ["Paul Haggis"]


def test_a_misspelt_name_that_comes_first_makes_no_second_entity(client, write):
    for name, title in (
        ("a", "The Glass Orchrad Returns Home"),
        *((n, "The Glass Orchard Returns Home") for n in "bc"),
    ):
        client.add(write(f"{name}.csv", f"title,year,director\n{title},2006,Ilse Varga\n"))
    [record] = map(json.loads, exported(client, "jsonl").splitlines())
    assert (record["name"], record["sources"]) == ("The Glass Orchard Returns Home", ["a", "b", "c"])
    assert len(client.query("SELECT ?f { ?f :year ?y }")) == 1


def test_a_scan_meets_an_entity_whose_record_another_took_in_loosely():
    scan = Scan()
    assert scan.meets(1, {1: 1.0, 2: 0.6, 3: 0.85})
    assert scan.meets(2, {2: 1.0, 4: 1.0})
    assert not scan.meets(3, {3: 1.0, 1: 0.85})
    assert not scan.meets(4, {2: 1.0, 4: 1.0})


def test_turtle_keeps_links_types_and_sources(cinema):
    graph = Graph().parse(data=exported(cinema, "turtle"), format="turtle")
    found = graph.query(
        """PREFIX : <urn:kgfusion:relation:> PREFIX kg: <urn:kgfusion:>
        SELECT ?place ?source { ?film :year 1993 ; :director ?who . ?who :birthplace ?place .
            [] rdf:subject ?who ; rdf:predicate :birthplace ; kg:veracity ?v ; kg:source ?source }"""
    )
    assert [tuple(map(str, row)) for row in found] == [("Wellington", "urn:kgfusion:source:people")]


def test_csv_keeps_only_contested_facts_if_asked_and_runs_no_formula(client, write):
    client.add(write("a.csv", "name,colour,=size\n@lamp,red,=1+1\nchair,green,-4\n"))
    client.add(write("b.csv", "name,colour\n@lamp,red\nchair,blue\n"))
    lamp, chair = csv.DictReader(io.StringIO(exported(client, "csv")))
    assert (lamp["name"], lamp["'=size"], chair["'=size"]) == ("'@lamp", "'=1+1", "-4")
    assert lamp["colour sources"] == "a, b"
    [row] = csv.DictReader(io.StringIO(exported(client, "csv", contested_only=True)))
    assert (row["name"], row["contested"], row["'=size"]) == ("chair", "colour", "")
    assert {row["colour"], row["colour rejected"]} == {"green", "blue"}


@pytest.mark.parametrize(
    ("cell", "written"),
    [(" =A1", "' =A1"), ("-2+3", "'-2+3"), ("-2.5", "-2.5"), ("x; =A1", "x;' =A1"), ("-1; -2", "'-1; -2")],
)
def test_a_cell_stays_text(cell, written):
    assert next(csv.reader([csv_line([cell])])) == [written]


@pytest.mark.parametrize("changed", [False, True])
def test_workers_write_the_same_file_even_if_the_store_changes(own_films, monkeypatch, changed):
    alone = exported(own_films, "jsonl")
    monkeypatch.setattr("kgfusion.export.exporting.PARALLEL_FROM_RECORDS", 0)
    monkeypatch.setattr("kgfusion.export.exporting.RECORDS_AT_ONCE", 3)

    def start(*arguments):
        if changed:
            own_films.remove("archive")
        return ProcessPoolExecutor(*arguments)

    monkeypatch.setattr("kgfusion.export.writing.ProcessPoolExecutor", start)
    assert exported(own_films, "jsonl") == alone


def test_an_empty_store_exports_a_header(client):
    assert exported(client, "csv") == "id,name,iri,sources,contested\r\n"


def test_a_failed_export_leaves_the_old_file(cinema, write):
    path, fractions = write("out.csv", "old"), []
    with pytest.raises(ZeroDivisionError):
        cinema.export(path, progress=lambda _: 1 / 0)
    assert [file.read_text() for file in path.parent.iterdir()] == ["old"]
    assert cinema.export(path, progress=fractions.append) == 8
    assert (fractions[0], fractions[-1]) == (0, 1)


def test_a_record_that_its_entity_went_out_without_is_not_lost(client, write, monkeypatch):
    def lopsided(graph, ids):
        """The second record's spelling gathers the first, and not the reverse."""
        both = list(graph.reader.records_in(*graph.snapshot.catalog.files))
        first, second = (Member(record, record.name, 1.0) for record in graph.lookups.records(both).values())
        found = {first.record.id: Entity([first]), second.record.id: Entity([first, second])}
        return {id: found[id] for id in ids}

    client.add(write("a.csv", "title,note\nHead-On,first cut\nGegen die Wand,restored\n"))
    monkeypatch.setattr("kgfusion.export.writing.entities_by_record", lopsided)
    text = exported(client, "jsonl")
    assert (text.count('"first cut"'), text.count('"restored"')) == (1, 1)
