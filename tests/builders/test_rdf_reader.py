import json

import pytest

from tests.builders.reading import read, refusal

EX = "http://example.org/"
RDF_XML = f"""<!DOCTYPE rdf:RDF [<!ENTITY ex '{EX}'>]>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:ex="&ex;" xml:base="&ex;">
<rdf:Description rdf:about="Old_Bridge"><ex:span rdf:datatype="&ex;m">007</ex:span></rdf:Description>
</rdf:RDF>"""
JSON_LD = {
    "@context": {"span": {"@id": f"{EX}span", "@type": f"{EX}m"}},
    "@id": f"{EX}Old_Bridge",
    "span": "007",
}
STATEMENT = f'<{EX}Old_Bridge> <{EX}span> "007"^^<{EX}m>'


@pytest.mark.parametrize(
    ("filename", "text", "format_", "place"),
    [
        ("a.ttl", f'@prefix : <{EX}> .\n:Old_Bridge\n :span "007"^^:m .\n\n', "Turtle", "line 3"),
        ("a.trig", f"{{ {STATEMENT} }}", "TriG", "line 1"),
        ("a.nt", f"# note\n{STATEMENT} .\n", "N-Triples", "line 2"),
        ("a.nq", f"{STATEMENT} .\n", "N-Quads", "line 1"),
        ("a.owl", RDF_XML, "RDF/XML", "line 3"),
        ("a.xml", RDF_XML, "RDF/XML", "line 3"),
        ("a.jsonld", json.dumps(JSON_LD), "JSON-LD", "triple 1"),
        ("a.json", json.dumps(JSON_LD), "JSON-LD", "triple 1"),
    ],
)
def test_every_syntax_gives_the_same_triple(filename, text, format_, place):
    graph = read(filename, text.encode("utf-16"))
    (triple,) = graph.triples
    assert (graph.facts(), graph.entities[0].iri) == ([("Old Bridge", "span", "007")], f"{EX}Old_Bridge")
    assert (triple.predicate, triple.datatype, triple.place) == (f"{EX}span", f"{EX}m", place)
    assert graph.report.format == format_


def test_a_blank_node_is_one_entity_across_an_rdf_xml_file():
    node = '<rdf:Description rdf:nodeID="n"><ex:span>1</ex:span></rdf:Description>'
    graph = read("a.rdf", RDF_XML.replace("</rdf:RDF>", f"{node}{node}</rdf:RDF>"))
    assert [triple.subject for triple in graph.triples] == [0, 1, 1]


def test_a_remote_context_is_not_fetched():
    text = '{"@context": "https://context.invalid/", "name": "Amber", "city": "Oslo"}'
    assert "nothing is fetched" in refusal("a.jsonld", text)
    assert ("Amber", "city", "Oslo") in read("a.json", text).facts()


def test_keys_outside_the_context_are_not_lost_silently():
    text = json.dumps(JSON_LD | {"name": "Ponte"})
    assert read("a.jsonld", text).report.skipped == {"values of keys that the @context does not define": 1}
    assert read("a.json", text).names[0] == "Ponte"


@pytest.mark.parametrize(
    ("filename", "text"),
    [
        ("a.ttl", f"{STATEMENT} .\n{STATEMENT}"),
        ("a.nq", f"{STATEMENT} .\n{STATEMENT[:-9]}"),
        ("a.rdf", RDF_XML.removesuffix("</rdf:RDF>")),
        ("a.jsonld", json.dumps(JSON_LD)[:-1]),
    ],
)
def test_a_cut_off_file_is_refused(filename, text):
    message = refusal(filename, text)
    assert message.startswith("line ")
    assert "cut off" in message


def test_a_syntax_error_is_placed():
    assert refusal("a.ttl", f"{STATEMENT} .\nex:a ex:b 1 .\n").startswith(
        "line 2: not valid Turtle: The prefix ex:"
    )


def test_json_ld_keeps_a_bare_number_in_plain_digits():
    document = '{"@context": {"@vocab": "http://example.org/"}, "name": "Amber", "sales": 1234.5}'
    assert read("a.jsonld", document).facts() == [("Amber", "sales", "1234.5")]
