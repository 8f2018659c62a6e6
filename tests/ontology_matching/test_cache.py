"""What is kept between jobs."""

import os

from kgfusion.ontology_matching import cache
from kgfusion.ontology_matching.cache import Cache


def test_a_value_is_computed_once_and_again_if_its_file_is_cut(tmp_path):
    assert [Cache(tmp_path).get(("key",), lambda n=n: n) for n in (1, 2)] == [1, 1]
    next(tmp_path.iterdir()).write_bytes(b"")
    assert Cache(tmp_path).get(("key",), lambda: 3) == 3


def test_what_was_used_longest_ago_goes_first(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "MAX_BYTES", 15)
    kept = Cache(tmp_path)
    for age, name in enumerate("abc"):
        kept.find("a")
        with kept.writing(name) as file:
            file.write(bytes(10))
        os.utime(tmp_path / name, (age, age))
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a", "c"]
