import gzip
import io
import zipfile

import pytest

from kgfusion.builders import limits
from tests.builders.reading import read, refusal

RDF = '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">{}</rdf:RDF>'
VALUE = '<rdf:Description rdf:about="a"><rdf:value>{}</rdf:value></rdf:Description>'


@pytest.mark.parametrize("depth", [limits.NESTING.value + 2, 700, 20_000])
@pytest.mark.parametrize(
    ("filename", "start", "opening", "middle", "closing"),
    [
        ("a.json", "", '{"a":', "1", "}"),
        ("a.jsonl", "", '{"a":[', "1", "]}"),
        ("a.jsonld", "", '{"urn:a":', "1", "}"),
        ("a.xml", "", "<a>", "1", "</a>"),
        ("a.ttl", "<a> <b> ", "<<( <a> <b> ", "1", " )>>"),
    ],
)
def test_nesting(filename, start, opening, middle, closing, depth):
    assert "nesting limit" in refusal(filename, start + opening * depth + middle + closing * depth)


@pytest.mark.parametrize(
    ("filename", "template"),
    [
        ("a.csv", "name,x\nA,{}\n"),
        ("a.json", '[{{"name": "A", "x": "{}"}}]'),
        ("a.xml", "<a><name>A</name><x>{}</x></a>"),
        ("a.nt", '<urn:A> <urn:x> "{}" .'),
    ],
)
def test_cell_size(filename, template):
    long = "a b " * 100_000 + "c"
    assert read(filename, template.format(long)).facts() == [("A", "x", long)]
    assert "cell size limit" in refusal(filename, template.format("x" * (limits.VALUE_CHARS.value + 1)))


@pytest.mark.parametrize(("filename", "start"), [("a.csv", "name,"), ("a.json", '[{"name": "')])
def test_record_size(monkeypatch, filename, start):
    monkeypatch.setattr(limits.RECORD_CHARS, "value", 200_000)
    assert "size limit of 200,000 characters" in refusal(filename, start + "x" * 600_000)


@pytest.mark.parametrize("filename", ["a.xml", "a.rdf"])
def test_entity_expansion(filename):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    doctype = f'<!DOCTYPE rdf:RDF [<!ENTITY e0 "ha">{entities}]>'
    assert read(filename, doctype + RDF.format(VALUE.format("&e2;"))).triples[0].value == "ha" * 100
    assert "entity expansion limit" in refusal(filename, doctype + RDF.format(VALUE.format("&e9;")))


def test_decompressed_size(monkeypatch):
    monkeypatch.setattr(limits, "RATIO_FREE_BYTES", 100_000)
    blank = b" " * 2_000_000
    assert "500 times its own size" in refusal("a.json.gz", gzip.compress(blank))
    workbook = io.BytesIO()
    with zipfile.ZipFile(workbook, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sheet.xml", blank)
    assert "500 times its own size" in refusal("a.xlsx", workbook.getvalue())
    monkeypatch.setattr(limits.DECOMPRESSED_BYTES, "value", 1000)
    assert "limit of 1,000 bytes" in refusal("a.json.gz", gzip.compress(blank[:2000]))
