import random
import subprocess
import sys
from contextlib import suppress

import pytest

from kgfusion.builders import formats
from kgfusion.builders.graph import ReadError, ReadOptions, ReadReport
from tests.builders.reading import read, refusal

SAMPLES = {
    "a.csv": 'Firms;;\nname;city;note\nAmber;Oslo;"a ""b"""\nCafé;Lima;1,5\nTotal;;3\n',
    "a.json": '{"n": 1, "data": {"A": {"x": [1, {"name": "B"}], "y": {"z": null}}, "C": {"x": [[2]]}}}',
    "a.jsonl": '{"entity": "A", "attribute": "x", "value": {"y": 1}}\n[["name"], ["B"]]\n',
    "a.xml": '<!DOCTYPE a [<!ENTITY e "x">]>'
    '<a><b n="1"><name>&e;</name><c>t<i>u</i>v</c></b><b><d><e/></d></b></a>',
    "a.trig": '@prefix : <urn:x:> .\n:g { :a :name "A"@en ; :b [ :c (1 2.0) ], <<( :a :b :c )>> . }\n',
    "a.rdf": '<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xml:lang="en">'
    '<r:Bag r:about="a"><r:li r:parseType="Resource"><r:value>1</r:value></r:li></r:Bag></r:RDF>',
    "a.jsonld": '{"@context": {"@vocab": "urn:x:"}, "@id": "a", "b": [{"@list": [1]}, {"name": "B"}]}',
}


@pytest.mark.parametrize(
    ("filename", "stem"),
    [("Firms.CSV.gz", "Firms"), ("data/v1.2.jsonl", "v1.2"), ("notes.v2", "notes.v2"), ("dump.gz", "dump")],
)
def test_stem(filename, stem):
    assert formats.stem(filename) == stem


def test_an_unknown_format_is_refused_with_the_known_ones():
    assert ".csv, .tsv" in refusal("a.pdf", "x")


def test_progress_moves_while_the_stream_is_read(tmp_path):
    path, report = tmp_path / "upload", ReadReport()
    path.write_text("name,note\n" + f"Amber,{'x' * 100}\n" * 6000)
    seen = [report.fraction_read for _ in formats.read(path, "a.csv", ReadOptions(), report)]
    assert seen == sorted(seen)
    assert 0 < seen[0] < 0.5 < seen[-1]


def test_no_format_library_is_imported_before_it_is_needed():
    code = (
        "import sys, kgfusion.builders.formats; print({'lxml', 'openpyxl', 'pyoxigraph'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize("filename", SAMPLES)
def test_a_damaged_file_is_read_or_refused(filename):
    rng, sample = random.Random(7), SAMPLES[filename].encode()
    assert read(filename, sample).triples
    for _ in range(200):
        with suppress(ReadError):
            read(filename, damaged(sample, rng), encoding="utf-8")


def damaged(sample, rng):
    content = bytearray(sample)
    for _ in range(rng.randint(1, 3)):
        at, other = rng.randrange(len(content) + 1), rng.randrange(len(sample))
        patch = rng.choice([b"", sample[other : other + rng.randint(1, 12)], bytes([rng.randrange(128)])])
        content[at : at + rng.randint(0, 6)] = patch
    return bytes(content)
