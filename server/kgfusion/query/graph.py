"""The fused graph: entities as matching finds them, and facts as fusion decides them.

Nothing of it is stored. Every feature that reads the sources reads them through this, in batches.
"""

from collections import OrderedDict
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import NamedTuple

from kgfusion.encoding.encoder import Encoder
from kgfusion.errors import InvalidRequestError, NotFoundError
from kgfusion.fusion.claims import Fused
from kgfusion.fusion.methods import DEFAULT_METHOD, METHODS
from kgfusion.matching.entities import EntityMatcher, Resolution
from kgfusion.matching.identity import Entity, Member
from kgfusion.matching.items import Claims, gather
from kgfusion.matching.mappings import Mappings
from kgfusion.matching.name_scores import EXACT
from kgfusion.matching.relations import Relation, RelationMatch
from kgfusion.query.lookups import StoreLookups
from kgfusion.query.snapshot import Snapshot
from kgfusion.store.reader import Reader
from kgfusion.store.rows import Record
from kgfusion.values.lookup import agreement
from kgfusion.values.style import Style

# A join or an export meets the same names again and again.
RECENT_NAMES = 1024


class Fact(NamedTuple):
    """One relation of one entity, fused."""

    entity: Entity
    claims: Claims
    fused: Fused
    mappings: Mappings

    def veracity(self, value: int) -> float:
        """Fusion's probability, times that of having the right entity at all."""
        return self.fused.veracity[value] * self.entity.score

    def style(self, value: int) -> Style:
        """The style of the field that the value's spelling came from."""
        chosen = self.claims.values[value]
        given = (
            cell
            for cell, values in zip(self.claims.cells, self.claims.members, strict=True)
            if value in values
        )
        return next((cell.style for cell in given if chosen.text in cell.claim.text), Style(chosen.kind))

    def find(self, text: str, among: Collection[int]) -> int | None:
        """Which of the values a user's spelling is."""
        for value in among:
            given = self.claims.values[value].text
            if agreement(text, given, self.style(value)) or self.mappings.equates(text, given):
                return value
        return None


class FusedGraph:
    """One version of the store, for one thread at a time."""

    def __init__(
        self, reader: Reader, snapshot: Snapshot, encoder: Encoder, check: Callable[[], None]
    ) -> None:
        self.reader, self.snapshot, self.check = reader, snapshot, check
        self.vocabulary, self.encoder = snapshot.vocabulary, encoder
        self.lookups = StoreLookups(reader, snapshot.index, encoder, snapshot.same_as)
        self._matcher = EntityMatcher(
            self.lookups, snapshot.vocabulary, snapshot.identity, snapshot.thresholds
        )
        self._recent: OrderedDict[str, Resolution] = OrderedDict()

    def resolve(self, names: Sequence[str]) -> list[Resolution]:
        """The entities that each name or IRI stands for."""
        self.check()
        iris = [name for name in names if ":" in name and " " not in name]
        known = (
            {iri: records[0] for iri, records in self.lookups.records_with_iris(iris).items()} if iris else {}
        )
        found = self._resolved(name for name in names if name not in known)
        found.update(
            zip(known, (Resolution([e]) for e in self.entities_of(list(known.values()))), strict=True)
        )
        return [found[name] for name in names]

    def entities_of(self, records: Sequence[Record]) -> list[Entity]:
        """The entity that each record is part of."""
        if not records:
            return []
        self.check()
        holding = {
            (name, member.record.id): entity
            for name, resolution in self._resolved(record.name for record in records if record.name).items()
            for entity in resolution.entities
            for member in entity.members
        }
        return [holding.get((r.name, r.id)) or Entity([Member(r, r.name, EXACT)]) for r in records]

    def facts(
        self,
        asked: Sequence[tuple[Entity, RelationMatch]],
        sources: Collection[int] = (),
        method: str = DEFAULT_METHOD,
    ) -> list[Fact | None]:
        """None where no source gives a value. Corrections count under the default method and sources."""
        if method not in METHODS:
            raise InvalidRequestError(
                f"there is no fusion method '{method}': choose from {', '.join(METHODS)}"
            )
        self.check()
        corrected = method == DEFAULT_METHOD and not sources
        gathered = [
            gather(entity, match, self.vocabulary, sources, self._truth(entity, match) if corrected else ())
            for entity, match in asked
        ]
        items = [claims.item for claims in gathered if claims and claims.item.reports]
        fused = iter(METHODS[method](items, self.snapshot.knowledge))
        mappings = self.vocabulary.mappings
        return [
            claims
            and Fact(entity, claims, next(fused) if claims.item.reports else _as_given(claims), mappings)
            for (entity, _), claims in zip(asked, gathered, strict=True)
        ]

    def all_facts(self, entities: Sequence[Entity], sources: Collection[int] = ()) -> list[list[Fact]]:
        """Each entity's facts on every relation but its name."""
        asked = [
            [(entity, self.vocabulary.exactly(r)) for r in self.relations_of(entity) if r.describes]
            for entity in entities
        ]
        facts = iter(self.facts([pair for pairs in asked for pair in pairs], sources))
        return [[fact for _ in pairs if (fact := next(facts))] for pairs in asked]

    def corrected_records(self, match: RelationMatch) -> list[int]:
        """The records whose values for the relation a user has set. No index holds those values."""
        key = match.relation.key if match.relation else None
        return [record for record, by_relation in self.snapshot.corrections.items() if key in by_relation]

    def source_ids(self, names: Collection[str]) -> frozenset[int]:
        """The sources of the given names. A file's name stands for all the sources in it."""
        catalog, ids = self.snapshot.catalog, set[int]()
        for name in names:
            if not (found := catalog.sources_named(name)):
                raise NotFoundError(f"there is no source '{name}'")
            ids.update(found)
        return frozenset(ids)

    def relations_of(self, entity: Entity) -> list[Relation]:
        relations = self.vocabulary.relations_of(member.record for member in entity.members)
        if corrections := self.snapshot.corrections:
            for member in entity.members:
                relations |= {
                    key: self.vocabulary.by_key[key] for key in corrections.get(member.record.id, ())
                }
        return list(relations.values())

    def _resolved(self, names: Iterable[str]) -> dict[str, Resolution]:
        found = {name: self._recent.pop(name, None) for name in dict.fromkeys(names)}
        new = [name for name, resolution in found.items() if resolution is None]
        resolved = dict(zip(new, self._matcher.resolve(new), strict=True)) if new else {}
        answers = {name: resolution or resolved[name] for name, resolution in found.items()}
        self._recent.update(answers)
        while len(self._recent) > RECENT_NAMES:
            self._recent.popitem(last=False)
        return answers

    def _truth(self, entity: Entity, match: RelationMatch) -> Sequence[str]:
        if (corrections := self.snapshot.corrections) and match.relation:
            for member in entity.members:
                if correction := corrections.get(member.record.id, {}).get(match.relation.key):
                    return correction.values
        return ()


def _as_given(claims: Claims) -> Fused:
    """For a value that a user gave and no source does."""
    values = tuple(range(len(claims.values)))
    return Fused((1.0,) * len(values), values, (), ())
