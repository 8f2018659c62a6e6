"""Mappings, written and read."""

import pytest
import rdflib

from kgfusion.builders.graph import ReadError
from kgfusion.builders.ontologies.mapping_reader import read_mapping
from kgfusion.builders.ontologies.mapping_writer import WRITERS
from kgfusion.builders.ontologies.model import Correspondence, Predicate

MAPPING = [
    Correspondence(
        "http://a.example/x#1", "http://purl.obolibrary.org/obo/MA_01", Predicate.EXACT, 0.9, "a", "b"
    ),
    Correspondence(
        "http://a.example/Beds_&_Cots,é", "http://b.example/x#2", Predicate.BROAD, 0.5, 'a "b"', "#"
    ),
    Correspondence("urn:kgfusion:Job%20Data:11-1.00", "http://b.example/skos/3", Predicate.NARROW, 0.25),
    Correspondence("http://a.example/x#4", "http://b.example/x#4", Predicate.CLOSE, 1.0),
]
REJECTED = Correspondence("http://a.example/x#1", "http://b.example/x#2", Predicate.EXACT, negated=True)


@pytest.fixture
def read(write):
    return lambda name, text: read_mapping(write(name, text), name)


@pytest.mark.parametrize(
    ("format_", "name", "fields"), [("sssom", "m.tsv", 7), ("alignment", "m.rdf", 4), ("skos", "m.ttl", 3)]
)
def test_what_is_written_reads_back(read, format_, name, fields):
    found = read(name, WRITERS[format_]([*MAPPING, REJECTED])).correspondences
    wanted = [*MAPPING, REJECTED] if format_ == "sssom" else MAPPING
    assert [each[:fields] for each in found] == [each[:fields] for each in wanted]


def test_the_sssom_package_reads_and_validates_it(write):
    from sssom.constants import SchemaValidationType
    from sssom.parsers import parse_sssom_table
    from sssom.validators import validate

    parsed = parse_sssom_table(write("m.tsv", WRITERS["sssom"]([*MAPPING, REJECTED])))
    checks = [SchemaValidationType.JsonSchema, SchemaValidationType.PrefixMapCompleteness]
    assert not any(report.results for report in validate(parsed, checks, fail_on_error=True).values())
    found = {
        tuple(map(parsed.converter.expand, pair)) for pair in parsed.df[["subject_id", "object_id"]].values
    }
    assert found == {each[:2] for each in (*MAPPING, REJECTED)}


@pytest.mark.parametrize(("format_", "syntax"), [("alignment", "xml"), ("skos", "turtle")])
def test_an_iri_cannot_break_out_of_the_rdf(format_, syntax):
    odd = Correspondence('http://a.example/a> "b" <c', "http://b.example/\x01", Predicate.EXACT)
    graph = rdflib.Graph().parse(data=WRITERS[format_]([odd]), format=syntax)
    assert rdflib.URIRef("http://b.example/%01") in set(graph.objects())


def test_an_alignment_that_is_not_valid_rdf_is_read(read):
    text = """<rdf:RDF xmlns="http://knowledgeweb.semanticweb.org/heterogeneity/alignment"
      xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><Alignment><map><Cell cid="1">
      <entity1 rdf:resource="urn:a"/><entity2 rdf:resource="urn:b"/><relation>&gt;</relation>
      </Cell></map></Alignment></rdf:RDF>"""
    assert read("m.rdf", text).correspondences == [Correspondence("urn:a", "urn:b", Predicate.NARROW)]


def test_long_metadata_that_a_spreadsheet_has_saved_is_read(read):
    many = [Correspondence(f"http://a.example/n{n}/x", "http://b.example/y") for n in range(150)]
    lines = WRITERS["sssom"](many).splitlines()
    saved = ['"' + line.replace('"', '""') + '"\t\t' if line[0] == "#" else line for line in lines]
    assert read("m.tsv", "\r\n".join([*saved, ""])).correspondences == many


def test_a_crosswalk_has_no_direction(read):
    text = "Name,Jobs,,\n,,,\nSOC Id,SOC Title,ESCO URI,Type of Match\n11-1,A,urn:b,broadMatch\n"
    assert read("m.csv", text) == ([Correspondence("11-1", "urn:b", Predicate.BROAD)], False, set())


@pytest.mark.parametrize(("format_", "said"), [("sssom", "skos:broadMatch"), ("alignment", ">&lt;<")])
def test_the_subject_of_a_broad_match_is_the_narrower(format_, said):
    assert said in WRITERS[format_]([Correspondence("urn:a:cat", "urn:b:pet", Predicate.BROAD)])


def test_a_denial_is_no_match_and_an_unknown_type_is_reported(read):
    found = read("m.csv", "source,target,type\na,b,no match\nc,d,owl:disjointWith\ne,f,braod\ng,h,yes\n")
    assert [each.negated for each in found.correspondences] == [True, True, False, False]
    assert found.unknown_types == {"braod"}


def test_predicate_id_is_the_type_wherever_it_stands(read):
    found = read("m.csv", "subject_id,object_id,match_type,predicate_id\na,b,Lexical,skos:broadMatch\n")
    assert found.correspondences == [Correspondence("a", "b", Predicate.BROAD)]


def test_pairs_with_no_header_keep_the_first(read):
    found = read("m.csv", "http://a.example/1,http://b.example/1\nhttp://a.example/2,http://b.example/2\n")
    assert [each.subject[-1] for each in found.correspondences] == ["1", "2"]


def test_a_table_that_is_no_mapping_is_refused(read):
    with pytest.raises(ReadError, match="subject_id"):
        read("m.csv", "a,b,c\nx,y,z\n")
