"""A mapping as a file that is safe to open in a spreadsheet."""

from collections.abc import Sequence

from kgfusion.builders.ontologies.mapping_writer import WRITERS
from kgfusion.builders.ontologies.model import Correspondence
from kgfusion.query.spreadsheets import looks_like_formula


def written(mapping: Sequence[Correspondence], format_: str) -> str:
    safe = [
        each._replace(subject_label=_as_text(each.subject_label), object_label=_as_text(each.object_label))
        for each in mapping
    ]
    return WRITERS[format_](safe)


def _as_text(label: str) -> str:
    line = " ".join(label.split())
    return f"'{line}" if looks_like_formula(line) else line
