"""What a job's process may tell of a failure."""

import json

import pytest

from kgfusion.ontology_matching import worker
from kgfusion.ontology_matching.cache import Cache
from kgfusion.ontology_matching.jobs import File, Inputs, Linking
from kgfusion.service.logs import logging_to_stderr

SECRET = "a-private-value"


class FailsOnArrival:
    def __reduce__(self):
        return int, (SECRET,)


def test_an_unexpected_failure_is_logged_without_its_text(tmp_path, capfd):
    job = Linking(Inputs(File("a.csv", "0"), FailsOnArrival()))
    with logging_to_stderr("info"), pytest.raises(RuntimeError) as failure:
        worker.run(job, Cache(tmp_path), None, lambda *_: None, lambda: None)

    logged = capfd.readouterr().err
    assert SECRET not in logged + str(failure.value)
    [exception] = json.loads(logged)["exceptions"]
    assert exception["type"] == "ValueError"
    assert exception["stack"][0].endswith(" _work")
