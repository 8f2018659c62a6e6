"""What is kept between jobs."""

import io
import os
from fractions import Fraction

import numpy as np
import pytest

from kgfusion.ontology_matching import cache, pipeline
from kgfusion.ontology_matching.cache import Cache
from kgfusion.ontology_matching.jobs import Matching
from tests.ontology_matching.samples import workspace


@pytest.mark.parametrize(
    "damage", [lambda _: b"", lambda b: b[:-30], lambda b: b.replace(b"first", b"fiXst")]
)
def test_a_value_is_computed_once_and_again_if_its_file_is_damaged(tmp_path, damage):
    assert [Cache(tmp_path).get(("key",), lambda n=n: n) for n in ("first", "second")] == ["first"] * 2
    (path,) = tmp_path.iterdir()
    path.write_bytes(damage(path.read_bytes()))
    assert Cache(tmp_path).get(("key",), lambda: "third") == "third"


def test_an_upload_never_stands_in_for_a_value_and_is_not_used_once_damaged(tmp_path):
    kept = Cache(tmp_path)
    digest = kept.keep_upload(io.BytesIO(repr(("key",)).encode()))
    assert kept.get(("key",), lambda: 1) == 1
    assert kept.upload(digest).read_bytes() == b"('key',)"
    kept.upload(digest).write_bytes(b"('kex',)")
    assert kept.upload(digest) is None


def test_only_data_is_loaded(tmp_path):
    assert [Cache(tmp_path).get(("other",), lambda n=n: Fraction(n)) for n in (1, 2)] == [1, 2]
    assert [Cache(tmp_path).get(("array",), lambda n=n: np.full(1, n))[0] for n in (1, 2)] == [1, 1]


def test_a_second_job_computes_nothing_again(tmp_path, monkeypatch):
    def match():
        space = workspace(tmp_path)
        return pipeline.match(Matching(space.inputs), space)

    first = match()
    monkeypatch.delattr(cache.pickle, "dump")
    assert match() == first


def test_what_was_used_longest_ago_goes_first(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "MAX_BYTES", 15)
    kept, digests = Cache(tmp_path), []
    for age, content in enumerate((b"a", b"b", b"c")):
        if digests:
            kept.upload(digests[0])
        digests.append(kept.keep_upload(io.BytesIO(content * 10)))
        os.utime(kept.upload(digests[-1]), (age, age))
    assert [bool(kept.upload(digest)) for digest in digests] == [True, False, True]
