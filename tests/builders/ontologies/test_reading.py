"""Ontologies in each of their formats."""

import pytest

from kgfusion.builders.graph import ReadError
from kgfusion.builders.limits import ONTOLOGY_CONCEPTS
from kgfusion.builders.ontologies import model
from kgfusion.builders.ontologies.reading import read_ontology

PREFIXES = """
@prefix : <http://a.example/> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix obo: <http://www.geneontology.org/formats/oboInOwl#> .
"""

OWL = f"""{PREFIXES}
: a owl:Ontology; owl:imports <http://127.0.0.1:9/other.owl> .
:Heart a owl:Class; rdfs:label "Herz"@de, "heart"@en-GB; obo:hasRelatedSynonym :node1;
  obo:hasDefinition [ rdfs:label "It pumps blood." ]; owl:disjointWith :Blood_Vessel;
  rdfs:subClassOf :Organ, owl:Thing,
    [ a owl:Restriction; owl:onProperty :partOf; owl:someValuesFrom :Chest ] .
:node1 rdfs:label "cor" .
:Chest a owl:Class . :Blood_Vessel owl:equivalentClass [ owl:intersectionOf (:Organ :Tube) ]; a owl:Class .
:partOf a owl:ObjectProperty; rdfs:domain :Organ .
:Old a owl:Class; owl:deprecated true .
"""

OBO = r"""format-version: 1.2
import: http://127.0.0.1:9/other.obo

[Term]
id: MA:2
name: heart ! a comment
def: "The \"pump\"." [PMID:1]
synonym: "cor" EXACT []
synonym: "thing" BROAD []
is_a: MA:1 {source="x"} ! organ
relationship: part_of MA:3

[Term]
id: MA:1
name: organ

[Term]
id: MA:3
name: chest

[Term]
id: MA:4
is_obsolete: true
"""


@pytest.fixture
def read(write):
    return lambda name, text, **options: read_ontology(write(name, text), name, **options)


def by_label(ontology):
    return {concept.label: concept for concept in ontology.concepts}


def tree(ontology):
    concepts = ontology.concepts
    return {each.label: [concepts[parent].label for parent in each.parents] for each in concepts}


@pytest.mark.parametrize(("name", "text"), [("a.ttl", OWL), ("a.owl", OWL), ("a.obo", OBO), ("a.txt", OBO)])
def test_names_definitions_and_links_are_read_and_imports_only_reported(read, name, text):
    ontology = read(name, text)
    heart = by_label(ontology)["heart"]
    assert heart.synonyms == ("cor",)
    assert "pump" in heart.definition
    assert [label.lower() for label in tree(ontology)["heart"]] == ["organ"]
    assert [ontology.concepts[n].label.lower() for n in heart.related] == ["chest"]
    assert [iri[:19] for iri in ontology.imports] == ["http://127.0.0.1:9/"]
    assert ontology.skipped == {"deprecated concepts": 1}


def test_owl_gives_properties_defined_classes_and_labels_from_iris(read):
    ontology = read("a.ttl", OWL)
    concepts = by_label(ontology)
    assert set(concepts) == {"heart", "Organ", "Chest", "Blood Vessel", "partOf"}
    assert concepts["partOf"].is_property
    assert tree(ontology)["Blood Vessel"] == ["Organ"]
    assert ontology.concepts[concepts["heart"].disjoint[0]].label == "Blood Vessel"
    assert "Herz" in by_label(read("a.ttl", OWL, language="de"))


def test_skos_links_go_either_way_and_a_scheme_is_no_concept(read):
    text = f"""{PREFIXES} :s a skos:ConceptScheme; skos:prefLabel "Foods" .
    :a skos:prefLabel "fruit"@en; skos:narrower :b . :b skos:prefLabel "pomme"@fr;
    skos:altLabel "Apfel"@de ."""
    ontology = read("a.ttl", text)
    assert tree(ontology) == {"fruit": [], "pomme": ["fruit"]}
    assert by_label(ontology)["pomme"].synonyms == ()


def test_rdf_xml_is_read(read):
    text = """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
      xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#"><rdfs:Class rdf:about="http://a.example/Cat">
      <rdfs:subClassOf rdf:resource="http://a.example/Pet"/></rdfs:Class></rdf:RDF>"""
    assert tree(read("a.rdfs", text)) == {"Cat": ["Pet"], "Pet": []}


@pytest.mark.parametrize(
    "text",
    [
        "id,name,parent_id\n1,Food,\n2,Fruit,1\n3,Apple,2\n",
        "id,name,parent_id\n1,Food,\n2,Fruit,1.0\n3,Apple,2.0\n",
        "Name;Parent\nFood;\nFruit;Food\nApple;Fruit\n",
        "Level 1,Level 2,Level 3\nFood,Fruit,Apple\n",
        "id,category\n7,Food\n8,Food > Fruit > Apple\n",
        "Level 1,Level 2,Level 3\nFood,,\n,Fruit,\n,,Apple\n",
        "id,name,path\n1,Food,Food\n2,Fruit,Food > Fruit\n3,Apple,Food > Fruit > Apple\n",
        "id,name,category\n1,Apple,Food > Fruit\n",
        "id,category,name,image_path\n1,Food > Fruit,Apple,a/b.png\n",
        "child,parent\nApple,fruit\nFruit,Food\n",
        "name,valid,parent\nFood,yes,none\nFruit,yes,Food\nApple,no,Fruit\n",
        "id,name,parent,obsolete\n1,Food,,false\n2,Fruit,1,\n3,Apple,2,false\n4,Pome,2,true\n",
        "code,title\n1.00,Food\n1.01,Fruit\n1.01.3,Apple\n",
    ],
)
def test_a_table_gives_its_hierarchy_in_any_of_the_usual_ways(read, text):
    assert tree(read("t.csv", text)) == {"Food": [], "Fruit": ["Food"], "Apple": ["Fruit"]}


@pytest.mark.parametrize(
    "text",
    [
        "Food\nFood > Fruit\nFood > Fruit > Apple, red\n",
        "# Version: 1\n1 - Food\n9 - Food > Fruit > Apple, red\n",
        "id\tpath\n1\tFood > Fruit > Apple, red\n",
    ],
)
def test_a_list_of_paths_needs_no_header(read, text):
    assert tree(read("t.txt", text)) == {"Food": [], "Fruit": ["Food"], "Apple, red": ["Fruit"]}


def test_a_name_that_two_rows_share_is_no_parent(read):
    text = "id,name,parent_id,parent_name\n1,Other,,\n2,Other,,\n3,Nail,1,Other\n"
    assert read("t.csv", text).concepts[2].parents == (0,)


def test_a_table_has_a_column_for_each_language(read):
    text = "id,label_de,label_en\n1,Obst,Fruit\n"
    assert [read("t.csv", text, language=tag).concepts[0].label for tag in ("de", "en")] == ["Obst", "Fruit"]


def test_a_scheme_is_known_by_its_top_concepts(read):
    assert tree(read("a.ttl", f'{PREFIXES} :s skos:prefLabel "Foods"; skos:hasTopConcept :a .')) == {"a": []}


def test_a_table_keeps_its_iris_and_makes_them_for_codes(read):
    text = 'conceptUri,preferredLabel,altLabels,description\nhttp://a.example/1,cook,"b\na",Cooks.\n'
    assert read("t.csv", text).concepts == (
        model.Concept("http://a.example/1", "cook", ("a", "b"), "Cooks."),
    )
    (concept,) = read("Job Data.txt", "SOC Code\tTitle\n11-1.00\tCooks\n").concepts
    assert concept.iri == "urn:kgfusion:Job%20Data:11-1.00"


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.csv", "height,weight\nx,y\n", "names the concepts"),
        ("a.ttl", f"{PREFIXES} :a :b :c .", "no classes"),
        ("a.owl", "Prefix(:=<http://a.example/>)", "not RDF"),
        ("a.owl", '<Ontology xmlns="http://www.w3.org/2002/07/owl#"/>', "RDF/XML or Turtle"),
        ("a.obo", "[Term]\nname: x\n", "line 2"),
        ("a.obo", '[Term]\nid: A:1\ndef: "cut', "quotes"),
    ],
)
def test_a_refusal_names_its_cause(read, name, text, cause):
    with pytest.raises(ReadError, match=cause):
        read(name, text)


def test_too_many_concepts_are_refused(read, monkeypatch):
    monkeypatch.setattr(ONTOLOGY_CONCEPTS, "value", 2)
    with pytest.raises(ReadError, match="limit of 2 concepts"):
        read("a.obo", OBO)
