"""Time, memory and F1 for two generated ontologies.

    python -m benchmarks.ontology_scale [--concepts 100000]

Both come from one tree of English words. Half of the concepts have a synonym and a quarter a definition. In
the target a fifth are replaced by others, and two fifths are reworded or misspelt.
"""

import argparse
import random
import resource
import tempfile
from pathlib import Path

from tokenizers import Tokenizer

from benchmarks.harness import KGFUSION, Process
from benchmarks.table import print_table
from kgfusion.encoding.encoder import DEFAULT_MODEL
from kgfusion.encoding.model_files import download_onnx_model

BRANCHING = 8


def generate(folder: Path, count: int) -> None:
    chance = random.Random(0)
    tokens = Tokenizer.from_file(str(download_onnx_model(DEFAULT_MODEL).tokenizer)).get_vocab()
    words = sorted(word for word in tokens if word.isascii() and word.isalpha() and len(word) > 4)
    heads = chance.choices(words, k=count)

    def described(n: int) -> tuple[list[str], list[str], list[str]]:
        label = [*chance.sample(words, chance.randint(1, 2)), heads[n // BRANCHING]]
        synonym = [chance.choice(words), *label[1:]] if chance.random() < 0.5 else []
        return label, synonym, [*label, *chance.sample(words, 12)] if chance.random() < 0.25 else []

    def statement(side: str, n: int, texts: tuple[list[str], ...]) -> str:
        said = zip(("prefLabel", "altLabel", "definition"), texts, strict=True)
        parts = [f'skos:{name} "{" ".join(text)}"' for name, text in said if text]
        return f"<urn:{side}:{n}> {'; '.join(parts)}; skos:broader <urn:{side}:{n // BRANCHING}> .\n"

    source, target, reference = [], [], ["subject_id\tobject_id\n"]
    for n in range(count):
        label, synonym, definition = texts = described(n)
        source.append(statement("source", n, texts))
        fate = chance.randrange(5)
        if fate:
            reference.append(f"urn:source:{n}\turn:target:{n}\n")
        changed = {1: [label[0][:2] + label[0][3:], *label[1:]], 2: [*label, chance.choice(words)]}
        texts = (changed.get(fate, label), synonym if fate > 2 else [], definition) if fate else described(n)
        target.append(statement("target", n, texts))
    for name, lines in (("source", source), ("target", target)):
        prefix = "@prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n"
        (folder / f"{name}.ttl").write_text(prefix + "".join(lines))
    (folder / "reference.tsv").write_text("".join(reference))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--concepts", type=int, default=100_000)
    count = parser.parse_args().concepts
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        generate(folder, count)
        files = folder / "source.ttl", folder / "target.ttl", "--reference", folder / "reference.tsv"
        with Process(KGFUSION, "match-ontology", *files, "-o", folder / "out.tsv", "--store", folder) as run:
            figures = run.output.read().splitlines()[-1]
        seconds = run.seconds()
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    times = f"{seconds:.0f}", f"{used.ru_utime + used.ru_stime:.0f}"
    print_table(
        ("concepts", "seconds", "CPU seconds", "peak MB of the job", "figures"),
        [(f"{count:,}", *times, f"{run.peak_megabytes:.0f}", figures)],
    )


if __name__ == "__main__":
    main()
