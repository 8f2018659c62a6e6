"""Writes a small store of the present format as SQL, for `test_formats.py`.

    python -m tests.store.make_format_sample

Run it once for each new format. A released format's file never changes.
"""

import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from kgfusion.client import Client
from kgfusion.service.server import serve
from kgfusion.store.database import FILENAME, FORMAT_VERSION

FILES = {
    "archive.csv": """title,director,year,released,cast,zz9
Harbor Lights,Maren Okafor,2004,2004-03-14,Ida Voss; Paul Renner,Norway
Winter Ferry,Daniel Achterberg,2011,2011-11-25,Ida Voss; Kofi Mensah,Iceland
The Salt Road,Priya Raman,1998,1998-07-30,Lena Brandt,India
""",
    "fansite.json": """[
{"title": "Harbor Lights", "directed_by": "Tomas Eklund", "year": 2004, "studio": {"city": "Bergen"}},
{"title": "Winter Ferry", "directed_by": "Achterberg, Daniel", "year": 2012, "studio": {"city": "Vik"}},
{"title": "The Salt Road", "directed_by": "Priya Raman", "year": 1998, "studio": {"city": "Pune"}}
]""",
    "library.ttl": """@prefix : <http://example.org/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:harbor rdfs:label "Harbor Lights" ; :director :okafor .
:okafor rdfs:label "Maren Okafor" ; :birthPlace "Lagos" .
""",
}
TARGET = "CREATE TABLE film (title text, country_of_origin text);"


def fill(client: Client, folder: Path) -> None:
    for name, text in {**FILES, "target.sql": TARGET}.items():
        (folder / name).write_text(text, "utf-8")
    assert not client.add(*(folder / name for name in FILES)).refused
    client.set_prior("archive", 0.9)
    client.set_prior("fansite", 0.4)
    client.set_multi_valued("cast", True)
    client.correct("The Salt Road", "year", "1999")
    client.confirm("Winter Ferry", "director")
    client.open_review("films", "archive", folder / "target.sql")
    client.accept_match("films", "zz9", "film.country_of_origin")
    client.apply_mapping("films")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with serve(folder, "127.0.0.1:0") as address, Client(address) as client:
            fill(client, folder)
        with closing(sqlite3.connect(folder / FILENAME)) as connection:
            connection.execute("UPDATE files SET origin = '/films/' || filename")
            connection.commit()
            statements = [*connection.iterdump(), f"PRAGMA user_version = {FORMAT_VERSION};"]
    text = "\n".join([*statements, "PRAGMA journal_mode = WAL;", ""])
    Path(__file__).with_name(f"format-{FORMAT_VERSION}.sql").write_text(text, "utf-8")


if __name__ == "__main__":
    main()
