"""Writes a reader's stream to the store, noting what later steps need to know of each field and source."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice

from kgfusion.builders.graph import Entity, Role, Triple
from kgfusion.store.rows import records_of
from kgfusion.store.writer import ClaimRow, Writer

BATCH = 10_000
# Distinct values kept of a field, and of one source's use of it, to infer their style from.
FIELD_SAMPLE, SOURCE_SAMPLE = 1000, 100


@dataclass(slots=True)
class FieldSample:
    id: int
    name: str
    predicate: str
    role: Role
    claims: int = 0
    values: dict[str, None] = field(default_factory=dict)
    by_source: defaultdict[int, dict[str, None]] = field(default_factory=lambda: defaultdict(dict))


def write_triples(
    writer: Writer, file: int, name: str, graph: Iterator[Entity | Triple], batch_done: Callable[[], None]
) -> tuple[list[FieldSample], Counter[int]]:
    """Returns the file's fields, and how many claims each source makes. `name` is the file's own source."""
    base, _ = records_of(file)
    fields: dict[tuple[str, str, Role], FieldSample] = {}
    sources: dict[str, int] = {}
    counts: Counter[int] = Counter()
    position = 0
    while batch := list(islice(graph, BATCH)):
        entities = [_findable(item) for item in batch if isinstance(item, Entity)]
        writer.add_records((base + entity.id, entity.name, entity.iri) for entity in entities)
        writer.name_records([(text, base + e.id) for e in entities for text in (e.name, *e.aliases) if text])
        claims: list[ClaimRow] = []
        for item in batch:
            if isinstance(item, Entity):
                continue
            subject, relation, value, place, role, link, claimant, predicate, datatype = item
            if (sample := fields.get(identity := (relation, predicate, role))) is None:
                sample = fields[identity] = FieldSample(writer.add_field(file, *identity), *identity)
            if (source := sources.get(claimant)) is None:
                source = sources[claimant] = writer.source_id(claimant or name)
            sample.claims += 1
            if len(sample.values) < FIELD_SAMPLE:
                sample.values[value] = None
            if claimant and len(own := sample.by_source[source]) < SOURCE_SAMPLE:
                own[value] = None
            position += 1
            target = None if link is None else base + link
            claims.append((base + subject, position, sample.id, source, value, place, target, datatype))
        counts.update(claim[3] for claim in claims)
        writer.add_claims(claims)
        batch_done()
    return list(fields.values()), counts


def _findable(entity: Entity) -> Entity:
    """SQLite's JSON functions, which carry every look-up by name, end a text at a NUL."""
    name, *aliases = (text.replace("\0", " ").strip() for text in (entity.name, *entity.aliases))
    return entity._replace(name=name, aliases=tuple(aliases))
