"""The protocol, against `transformers serve`. The model is too small to say anything of quality."""

import os
import re
import subprocess
import sys
from pathlib import Path
from threading import Thread

import pytest

from kgfusion.llm.adapter import Choice, Llm
from kgfusion.llm.extraction import Extracted, extract
from kgfusion.llm.settings import Settings

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture(scope="module")
def llm():
    program = Path(sys.executable).with_name("transformers")
    options = ["--host", "127.0.0.1", "--port", "0", "--device", "cpu", "--dtype", "float32"]
    with subprocess.Popen(
        [program, "serve", MODEL, *options],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        env=os.environ | {"OMP_NUM_THREADS": "1"},  # More threads than free cores make it many times slower.
    ) as server:
        try:
            address = _address(server.stdout)
            Thread(target=server.stdout.read, daemon=True).start()  # A full pipe would stall the server.
            yield Llm(Settings(f"{address}/v1", MODEL))
        finally:
            server.terminate()


def _address(log):
    lines = []
    for line in log:
        if found := re.search(r"running on (http://[\d.:]+)", line):
            return found[1]
        lines.append(line)
    pytest.fail("".join(lines))


def test_choose(llm):
    examples = [
        Choice("Which column means 'zip'?", ["name", "postal_code"], 1),
        Choice("Which column means 'town'?", ["city", "price"], 0),
    ]
    assert llm.choose("Which column means 'writer'?", ["year", "author"], examples) == 1


def test_extract(llm):
    claims = extract(llm, "Tarn Tower opened in 1975.")
    assert claims == [Extracted("Tarn Tower", "opened", "1975", False, 0, 25)]
