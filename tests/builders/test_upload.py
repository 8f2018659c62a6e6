import gzip

import pytest

from kgfusion.builders.upload import BLOCK_BYTES
from tests.builders.reading import read, refusal

TABLE = "name,city\nHôtel Léman,Genève\nCasa Muñoz,Logroño\n"
FACTS = [("Hôtel Léman", "city", "Genève"), ("Casa Muñoz", "city", "Logroño")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
def test_encodings_are_recognised_and_reported(encoding):
    graph = read("a.csv", TABLE.encode(encoding))
    assert (graph.facts(), graph.report.encoding) == (FACTS, encoding)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_accent_may_come_late(encoding):
    filler = f"Amber,{'plain words ' * 100}\n" * (4 * BLOCK_BYTES // 1200)
    assert read("a.csv", TABLE.replace("\n", "\n" + filler, 1).encode(encoding)).facts()[-2:] == FACTS


def test_the_user_may_give_the_encoding():
    assert read("a.csv", TABLE.encode("cp850"), encoding="CP850").facts() == FACTS
    assert read("a.csv", TABLE.encode("utf-8-sig"), encoding="utf-8").report.naming_field == "name"
    assert refusal("a.csv", TABLE.encode("cp1252"), encoding="utf-8").startswith(
        "line 2: the text is not valid"
    )
    assert "unknown encoding 'zlib'" in refusal("a.csv", TABLE, encoding="zlib")


def test_gzip_is_recognised_by_its_content():
    packed = gzip.compress(TABLE.encode())
    assert read("a.CSV.GZ", packed).facts() == read("a.csv", packed).facts() == FACTS
    assert "cut off" in refusal("a.csv.gz", packed[:-6])
    assert "damaged" in refusal("a.csv.gz", packed[:-8] + bytes(8))


def test_empty_and_binary_files_are_refused():
    assert refusal("a.csv", b"") == "the file is empty"
    assert "binary data" in refusal("a.csv", b"\x89PNG\r\n\x1a\n" + bytes(range(256)))
