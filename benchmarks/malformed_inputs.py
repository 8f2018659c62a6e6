"""Generates malformed files and messages: valid ones damaged, and fields filled with awkward values."""

import gzip
import io
import json
import math
import re
import zipfile
from functools import cache
from random import Random

import openpyxl
from google.protobuf.descriptor import FieldDescriptor as Field
from google.protobuf.message import Message

from kgfusion.cli.commands.demo import SOURCES

AWKWARD = (
    *(
        "",
        " ",
        "\0",
        "\n",
        "\r",
        "\t",
        "\ufeff",
        "\u202e",
        "İß",
        "語",
        "😀",
        "e\u0301",
        "٣",
        "²",
        "½",
        "\uffff",
    ),
    *"\"'\\{}[]()<>&,;:|?#@%/.*+-=^_`$!",
    *(
        "0",
        "-1",
        "007",
        "1e999",
        "1e-999",
        "NaN",
        "-inf",
        "1/0",
        "9" * 30,
        "9" * 5000,
        "null",
        "true",
        "[]",
        "{}",
    ),
    *("0000-00-00", "9999-12-31T24:00:00+99:99", "31/02/2001", "25:61", "5 km^99", "1 °C/0", "$-0", "N/A"),
    *(
        "\\ud800",
        "\\U00110000",
        "&#0;",
        "&e;",
        "<![CDATA[",
        "<!--",
        "%s{0}",
        "../a",
        "=1+1",
        "a" * 3000,
        "a, " * 300,
    ),
)
_RDF = 'xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:f="urn:f:"'
_TABLE = (
    'title,year,director,budget\nWinter Ferry,2011,"Moss, Ida","$1,200.50"\nAli,1 May 2001,M. Mann,3 km\n'
)

FILES = {
    "a.csv": _TABLE,
    "a.tsv": "source\tentity\tattribute\tvalue\ns\tAli\tyear\t2001\nt\tAli\tyear\t2002\n",
    "a.md": "| title | year |\n|---|---|\n| Ali | 2001 |\n| Heat | 1995 |\n",
    "a.json": '{"data": [{"name": "Ali", "year": 2001, "cast": ["A B", {"name": "C", "at": {"x": 1.5}}]}]}',
    "a.jsonl": '{"name": "Ali", "year": 2001}\n{"name": "Heat", "tags": ["a", null]}\n',
    "a.xml": '<!DOCTYPE r [<!ENTITY e "x">]><r><f id="1"><name>Ali</name><y u="a">&e;</y></f><f id="2"/></r>',
    "a.nt": '<urn:a> <urn:year> "2001"^^<urn:t> .\n_:b <urn:name> "Ali"@en .\n',
    "a.nq": '<urn:a> <urn:year> "2001" <urn:g> .\n<urn:a> <urn:p> _:b <urn:h> .\n',
    "a.trig": '@prefix : <urn:f:> . :g { :a :name "Ali" ; :cast ( :b "c" ) ; :at [ :x 1.5 ] . }',
    "a.rdf": f'<rdf:RDF {_RDF}><f:Film rdf:about="urn:a"><f:name '
    'xml:lang="en">Ali</f:name></f:Film></rdf:RDF>',
    "a.jsonld": '{"@context": {"@vocab": "urn:f:"}, "@graph": [{"@id": "urn:a", "cast": '
    '{"@list": ["A", 1]}}]}',
    **{path.name: path.read_text("utf-8") for path in sorted(SOURCES.iterdir())},
}
SCHEMAS = {
    "s.sql": "CREATE TABLE film (id INT PRIMARY KEY, title VARCHAR(9) COMMENT 'name', by "
    "INT REFERENCES p (id));"
    " ALTER TABLE film ADD FOREIGN KEY (by) REFERENCES p (id); COMMENT ON COLUMN film.id IS 'key';",
    "s.csv": "table,column,type,description,pk,references\n"
    "film,id,int,key,yes,\nfilm,title,text,name,,p.id\n",
    "s.json": '{"title": "film", "properties": {"id": {"type": ["integer"]}, "by": {"$ref": "#/$defs/p"}, '
    '"cast": {"items": {"allOf": [{"enum": [1]}]}}}, "$defs": {"p": {"properties": {"title": {}}}}}',
}
LABELS = {"m.csv": "source_table,source_column,target_table,target_column,score\nfilm,id,film,title,1\n"}
ONTOLOGIES = {
    "o.ttl": "@prefix r: <http://www.w3.org/2000/01/rdf-schema#> . <urn:o:a> a r:Class ; r:label 'film'@en . "
    "<urn:o:b> a r:Class ; r:label 'drama film' ; r:subClassOf <urn:o:a> .",
    "o.obo": '[Term]\nid: X:1\nname: film\nsynonym: "movie" EXACT []\n\n[Term]\nid: '
    "X:2\nname: drama\nis_a: X:1\n",
    "o.csv": "id,label,parent\n1,film,\n2,drama,1\n",
}
MAPPINGS = {
    "m.tsv": "#curie_map:\n#  o: 'urn:o:'\nsubject_id\tpredicate_id\tobject_id\no:a\tskos:exactMatch\to:b\n"
}
QUERIES = (
    'SELECT DISTINCT ?d { "Winter Ferry" :director ?d ; :year ?y . FILTER (?y > 2000 && '
    "!BOUND(?z)) } LIMIT 5",
    "SELECT ?d (SUM(?y) / COUNT(*) AS ?n) { ?f :director ?d OPTIONAL { ?f :year ?y } } GROUP BY ?d "
    "HAVING (MAX(?y) >= -1.5) ORDER BY DESC(?n) OFFSET 1",
    "PREFIX f: <urn:f:> CONSTRUCT { ?s f:p [ f:q ?o ] } WHERE { GRAPH ?g { ?s ?p ?o } "
    'MINUS { ?s f:p "a"@en } }',
    'ASK { { VALUES (?a ?b) { (1 UNDEF) ("2"^^xsd:integer 3e0) } } UNION { SELECT ?a { ?a :year 2011 } } '
    "FILTER NOT EXISTS { ?a :director/:name ?c } FILTER (?a IN (1, 2)) }",
    'SELECT * { BIND (REPLACE(SUBSTR("abc", 1, 2), "(a)", "$1", "i") AS ?a) BIND (ROUND(1.5 * 2) AS ?b) '
    'BIND (YEAR("2001-01-01T00:00:00"^^xsd:dateTime) AS ?c) BIND (STRLANG(?a, "en") AS '
    '?d) FILTER REGEX(?a, "a+") }',
)
TEXTS = (
    "Winter Ferry (2011) was not directed by Ida Moss. It runs about 1.5 hours, and cost $3 million.",
    *(FILES[name] for name in ("a.md", "a.csv", "a.json")),
)
_NAMES = ("Winter Ferry", "year", "director", "2011", "archive", "film", "id", "title", "review", "urn:o:a")
_PLAUSIBLE = {
    "query": QUERIES,
    "text": (*TEXTS, "Winter Ferry"),
    "content": TEXTS,
    "entity": ("Winter Ferry",),
    "relation": ("year", "director"),
    "method": ("", "vote"),
    "name": ("review",),
    "encoding": ("", "", "utf-16", "idna", "unicode_escape"),
    "filename": tuple(FILES),
}
_NUMBERS = (0, 1, 3, 50, 2**31 - 1)
_FRACTIONS = (0, 0.5, 1, -1, 1e-300, 1e300, math.nan, math.inf)
_CONSTANT = re.compile(r'"[^"]*"(?:\^\^[\w:]+|@en)?|(?<![\w.])[0-9][0-9.e]*')
_TOKEN = re.compile(rb"\w+|\W")


def damaged(data: bytes, random: Random) -> bytes:
    """Always differs from the original, but may still be valid."""
    parts = _TOKEN.findall(data) or [b""]
    for _ in range(random.choice((1, 1, 2, 3, 8))):
        at, span = random.randrange(len(parts) + 1), random.choice((1, 1, 2, 9))
        match random.randrange(8):
            case 0:
                del parts[at : at + span]
            case 1:
                del parts[at:]
            case 2:
                parts[at:at] = parts[at : at + span] * random.choice((1, 2, 150))
            case 3:
                parts[at : at + 1] = [random.randbytes(span)]
            case 4:
                parts[at : at + 1] = random.sample(parts, min(span, len(parts)))
            case _:
                parts[at : at + random.randrange(2)] = [random.choice(AWKWARD).encode()]
    return b"".join(parts) if b"".join(parts) != data else damaged(data, random)


def damaged_text(text: str, random: Random) -> str:
    return damaged(text.encode(), random).decode(errors="replace")


def damaged_query(random: Random) -> str:
    """Half keep their syntax and get awkward constants, so that they reach the evaluator."""

    def constant(found: re.Match[str]) -> str:
        text = json.dumps(random.choice(AWKWARD), ensure_ascii=False)
        typed = (
            f"{text}^^xsd:{random.choice(('integer', 'decimal', 'double', 'dateTime', 'date', 'boolean'))}"
        )
        others = (text, typed, "0", "-1", "1e308", "9" * 400, "?unbound", "<urn:a>", "true")
        return random.choice(others) if random.random() < 0.3 else found[0]

    query = random.choice(QUERIES)
    return _CONSTANT.sub(constant, query) if random.random() < 0.5 else damaged_text(query, random)


def damaged_file(samples: dict[str, str], random: Random) -> tuple[str, bytes]:
    name = random.choice(list(samples))
    data = samples[name].encode()
    match random.randrange(12):
        case 0:
            return f"{name}.gz", damaged(gzip.compress(data, mtime=0), random)
        case 1:
            return name, damaged(samples[name].encode("utf-16"), random)
        case 2:
            return random.choice([*FILES, *SCHEMAS, *ONTOLOGIES]), damaged(data, random)
        case 3:
            return "a.xlsx", _damaged_workbook(random)
    return name, damaged(data, random)


@cache
def _workbook_parts() -> dict[str, bytes]:
    workbook, saved = openpyxl.Workbook(), io.BytesIO()
    for row in (["title", "year", "cost"], ["Ali", 2001, 1.5], ["Heat", True, "=1+1"]):
        workbook.worksheets[0].append(row)
    workbook.save(saved)
    with zipfile.ZipFile(saved) as archive:
        return {name: archive.read(name) for name in archive.namelist() if not name.startswith("docProps")}


def _damaged_workbook(random: Random) -> bytes:
    parts, saved = _workbook_parts(), io.BytesIO()
    chosen = random.choice([*parts, *["xl/worksheets/sheet1.xml"] * 6, "the archive"])
    with zipfile.ZipFile(saved, "w") as archive:
        for name, data in parts.items():
            archive.writestr(zipfile.ZipInfo(name), damaged(data, random) if name == chosen else data)
    return saved.getvalue() if chosen in parts else damaged(saved.getvalue(), random)


def fill(message: Message, random: Random) -> Message:
    """Most fields get a plausible value, so that the request gets past the first check."""
    for field in message.DESCRIPTOR.fields:
        if random.random() < (0.6 if field.is_repeated and field.type != Field.TYPE_MESSAGE else 0.2):
            continue
        count = random.choice((1, 1, 2, 5)) if field.is_repeated else 1
        held = getattr(message, field.name)
        for _ in range(count):
            if field.type == Field.TYPE_MESSAGE:
                fill(held.add() if field.is_repeated else held, random)
            elif field.is_repeated:
                held.append(_value(field, random))
            else:
                setattr(message, field.name, _value(field, random))
    if {"filename", "content"} <= set(message.DESCRIPTOR.fields_by_name):
        samples = random.choice((SCHEMAS, SCHEMAS, LABELS)) if "Schema" in message.DESCRIPTOR.name else FILES
        message.MergeFrom(
            type(message)(**dict(zip(("filename", "content"), damaged_file(samples, random), strict=True)))
        )
    return message


def _value(field: Field, random: Random) -> object:
    match field.type:
        case Field.TYPE_STRING:
            text = random.choice(_PLAUSIBLE.get(field.name, _NAMES))
            return random.choice((text, text, text, damaged_text(text, random), random.choice(AWKWARD)))
        case Field.TYPE_BYTES:
            return random.randbytes(random.choice((0, 5, 32)))
        case Field.TYPE_BOOL:
            return random.random() < 0.3
        case Field.TYPE_ENUM:
            return random.choice((*field.enum_type.values_by_number, -1, 99))
        case Field.TYPE_DOUBLE | Field.TYPE_FLOAT:
            return random.choice(_FRACTIONS)
    return random.choice(_NUMBERS)
