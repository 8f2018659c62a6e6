"""Matching ontologies, refining mappings, and applying them."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Literal

import typer

from kgfusion.cli import options
from kgfusion.cli.connection import connect
from kgfusion.cli.output_files import check_output, write_output
from kgfusion.cli.progress import ProgressLine
from kgfusion.cli.terminal import show, show_json
from kgfusion.cli.views.ontologies import applied_line, result_lines
from kgfusion.client import Client
from kgfusion.client.ontologies import OnProgress, OntologyResult
from kgfusion.errors import InvalidRequestError

FORMATS = {".tsv": "sssom", ".rdf": "alignment", ".xml": "alignment", ".ttl": "skos"}

Source = Annotated[Path, typer.Argument(metavar="SOURCE", help="An ontology: RDF, OBO or a table.")]
Target = Annotated[Path, typer.Argument(metavar="TARGET", help="The ontology that it is mapped to.")]
Output = Annotated[
    Path,
    typer.Option(
        "-o", "--output", metavar="MAPPING", help=".tsv is SSSOM, .rdf an OAEI alignment, .ttl SKOS."
    ),
]
Known = Annotated[Path | None, typer.Option(metavar="MAPPING", help="A mapping to learn from.")]
Reference = Annotated[
    Path | None, typer.Option(metavar="MAPPING", help="Print precision, recall and F1 against this.")
]
Thesaurus = Annotated[
    Path | None, typer.Option(metavar="ONTOLOGY", help="Background knowledge for typing pairs.")
]
Language = Annotated[str, typer.Option(metavar="TAG", help="The language of the labels to prefer.")]
Refiner = Annotated[
    Literal["classifier", "stroma", "taser", "llm"], typer.Option(help="How pairs are typed.")
]


def match_ontology(
    source: Source,
    target: Target,
    output: Output,
    known: Known = None,
    only: Annotated[
        Path | None, typer.Option(metavar="IRIS.txt", help="The source concepts to match, one on each line.")
    ] = None,
    keep_known: Annotated[bool, typer.Option("--keep-known", help="Write the known pairs too.")] = False,
    scope: Annotated[
        Literal["equivalent", "closest"] | None,
        typer.Option(help="What counts as a match. [default: inferred]"),
    ] = None,
    matcher: Annotated[
        Literal["ranker", "embedding", "match-bert"], typer.Option(help="How candidates are scored.")
    ] = "ranker",
    llm: Annotated[bool, typer.Option("--llm", help="Let the LLM pick among the best candidates.")] = False,
    refiner: Refiner = "classifier",
    thesaurus: Thesaurus = None,
    reference: Reference = None,
    language: Language = "en",
    model: options.Model = "",
    as_json: options.Json = False,
    store: options.Store = None,
    server: options.Server = None,
) -> None:
    """Match the concepts of two ontologies, and type each match as exact, broad or narrow.

    With --known, only the concepts that it does not cover are matched, unless --only lists others.
    """
    _check_output(output, source, target, known, only, thesaurus, reference)
    with _job(store, server, model) as (client, on_progress):
        inputs = client.ontology_inputs(
            source,
            target,
            known=known,
            reference=reference,
            thesaurus=thesaurus,
            language=language,
            refiner=refiner,
        )
        result = client.match_ontologies(
            inputs,
            only=only,
            matcher=matcher,
            scope=scope or "",
            llm_picks=llm,
            keep_known=keep_known,
            on_progress=on_progress,
        )
        _write(client, result, output)
    _report(result, as_json)


def refine(
    source: Source,
    target: Target,
    pairs: Annotated[Path, typer.Argument(metavar="PAIRS", help="The mapping whose pairs are to be typed.")],
    output: Output,
    known: Known = None,
    refiner: Refiner = "classifier",
    thesaurus: Thesaurus = None,
    reference: Reference = None,
    language: Language = "en",
    model: options.Model = "",
    as_json: options.Json = False,
    store: options.Store = None,
    server: options.Server = None,
) -> None:
    """Type each pair of a mapping as exact, broad or narrow."""
    _check_output(output, source, target, pairs, known, thesaurus, reference)
    with _job(store, server, model) as (client, on_progress):
        inputs = client.ontology_inputs(
            source,
            target,
            known=known,
            reference=reference,
            thesaurus=thesaurus,
            language=language,
            refiner=refiner,
        )
        result = client.refine_ontology_mapping(inputs, pairs, on_progress=on_progress)
        _write(client, result, output)
    _report(result, as_json)


def apply_ontology_mapping(
    source: Source,
    target: Target,
    mapping: Annotated[Path, typer.Argument(metavar="MAPPING", help="The accepted mapping.")],
    name: Annotated[str, typer.Option(metavar="N", help="Its name in the store. [default: the file's]")] = "",
    language: Language = "en",
    store: options.Store = None,
    server: options.Server = None,
) -> None:
    """Make questions use an ontology mapping.

    Exact matches become one entity, relation or value, and a narrower value supports a broader one.
    """
    with _job(store, server, "") as (client, _):
        inputs = client.ontology_inputs(source, target, known=mapping, language=language)
        applied = client.apply_ontology_mapping(name or mapping.stem, inputs)
    show([*applied.notes, f"applied {applied_line(applied.mapping)}"])


def ontology_mappings(
    remove: Annotated[str, typer.Option(metavar="NAME", help="Take this one back first.")] = "",
    store: options.Store = None,
    server: options.Server = None,
) -> None:
    """List the ontology mappings that questions use."""
    with connect(store, server) as client:
        if remove:
            client.remove_ontology_mapping(remove)
        show(
            [applied_line(each) for each in client.ontology_mappings()] or ["No ontology mapping is applied."]
        )


@contextmanager
def _job(store: Path | None, server: str | None, model: str) -> Iterator[tuple[Client, OnProgress]]:
    line = ProgressLine()
    try:
        line.draw("sending the files")
        with connect(store, server, create=True, model=model) as client:
            yield client, lambda progress: line.draw(progress.stage, progress.fraction)
    except OSError as error:
        raise InvalidRequestError(f"{error.filename or 'A file'}: {error.strerror}.") from error
    finally:
        line.erase()


def _check_output(output: Path, *inputs: Path | None) -> None:
    if output.suffix.lower() not in FORMATS:
        raise typer.BadParameter(f"Its name must end in one of {', '.join(FORMATS)}.", param_hint="--output")
    check_output(output, inputs)


def _write(client: Client, result: OntologyResult, output: Path) -> None:
    write_output(output, client.write_ontology_mapping(result.mapping(), FORMATS[output.suffix.lower()]))


def _report(result: OntologyResult, as_json: bool) -> None:
    if as_json:
        show_json([*result.suggestions, result.report])
    else:
        show(result_lines(result))


COMMANDS = (match_ontology, refine, apply_ontology_mapping, ontology_mappings)
