"""Reads a stored file's values: each field's style, its lists, and the index from value to record."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import groupby
from operator import itemgetter

from kgfusion.builders.graph import Role
from kgfusion.ingestion.triples import BATCH, FieldSample
from kgfusion.store.rows import Field, digest
from kgfusion.store.writer import Writer
from kgfusion.values.lookup import keys, search_keys
from kgfusion.values.style import Style, infer_style, refine_style


def index_values(
    writer: Writer, file: int, samples: Sequence[FieldSample], progress: Callable[[float], None]
) -> dict[int, float]:
    """Completes the file's fields. Returns each source's completeness."""
    fields = {sample.id: _styled(file, sample) for sample in samples}
    total, done = sum(sample.claims for sample in samples), 0
    answers: Counter[int] = Counter()
    lists: Counter[int] = Counter()
    filled: defaultdict[int, Counter[int]] = defaultdict(Counter)
    rows: list[tuple[int, int, int]] = []

    @lru_cache(maxsize=1 << 16)
    def meaning(text: str, style: Style) -> tuple[tuple[str, ...], list[int]]:
        return keys(text, style), [digest(key) for key in search_keys(text, style)]

    for record, claims in groupby(writer.claims_in(file), itemgetter(0)):
        said: dict[tuple[int, int], set[str]] = {}
        for _, id, source, text in claims:
            done += 1
            values = said.setdefault((id, source), set())
            if (field := fields[id]).role is Role.NAME:  # The names have an index of their own.
                values.add("")
                continue
            own, digests = meaning(text, field.style_of(source))
            values.update(own)
            rows += [(id, key, record) for key in digests]
        for (id, source), values in said.items():
            answers[id] += bool(values)
            lists[id] += len(values) > 1
            filled[source][id] += bool(values)
        if len(rows) >= BATCH:
            writer.add_value_keys(rows)
            rows.clear()
            progress(done / total)
    writer.add_value_keys(rows)
    for id, field in fields.items():
        writer.finish_field(
            replace(field, answers=answers[id], lists=lists[id], distinct=writer.count_value_keys(id))
        )
    return {source: _completeness(counts) for source, counts in filled.items()}


def _styled(file: int, sample: FieldSample) -> Field:
    style = Style() if sample.role is Role.NAME else infer_style(sample.name, list(sample.values))
    own = {source: refine_style(style, list(values)) for source, values in sample.by_source.items()}
    others = {source: other for source, other in own.items() if other != style}
    counts_rows = all(
        len(value) < 10 and value.isdecimal() and int(value) <= 2 * sample.claims for value in sample.values
    )
    return Field(
        sample.id,
        file,
        sample.name,
        sample.predicate,
        sample.role,
        style,
        others,
        counts_rows,
        sample.claims,
        0,
        0,
        0,
    )


def _completeness(filled: Counter[int]) -> float:
    """The mean fill of a source's fields, against that of its fullest."""
    return filled.total() / max(len(filled) * max(filled.values()), 1)
