"""Learns everything anew from the data as it stands, so nothing outlives the claims that taught it."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from kgfusion.fusion import em
from kgfusion.fusion.claims import Item
from kgfusion.fusion.knowledge import Knowledge
from kgfusion.fusion.tally import combined
from kgfusion.learning import thresholds
from kgfusion.learning.alignment import align
from kgfusion.learning.containment import containers
from kgfusion.learning.learned import Fitted, standing
from kgfusion.learning.profiles import profile
from kgfusion.learning.sample import overlapping, statements
from kgfusion.matching.entities import EntityMatcher
from kgfusion.matching.identity import Entity, Identity, Member
from kgfusion.matching.items import Claims, gather
from kgfusion.matching.lookups import Lookups
from kgfusion.matching.mappings import Mappings
from kgfusion.matching.name_scores import EXACT
from kgfusion.matching.relations import Relation, Vocabulary
from kgfusion.store.reader import Reader
from kgfusion.store.rows import Catalog

# Names looked up to see how inexact matches turn out. Few have one, and each costs a millisecond.
TRIAL_NAMES = 2000
# A relation has few values if it has at most this many, and each has been seen often enough to be sure.
MAX_DOMAIN, ITEMS_PER_VALUE = 8, 25
# Sources that agree less than this on a relation use other units or schemes for it, and are not wrong.
COMPARABLE = 0.15


def fit(
    reader: Reader,
    lookups: Lookups,
    catalog: Catalog,
    vocabulary_of: Callable[[Sequence[Relation]], Vocabulary],
    multi_valued: Mapping[str, bool],
    mappings: Mappings,
) -> Fitted:
    """`multi_valued` holds the users' overrides, by the name of a field."""
    groups = overlapping(reader, lookups, catalog.files)
    said = [statements(records, catalog.fields) for records in groups]
    alignment = align(catalog.fields, said, mappings)
    relations = [_overridden(relation, catalog, multi_valued) for relation in profile(alignment, said)]
    vocabulary = vocabulary_of(relations)
    identity = Identity(vocabulary)
    entities = [
        entity
        for records in groups
        for entity in identity.entities([Member(record, records[0].name, EXACT) for record in records], {})
    ]
    claims = _claims(entities, vocabulary)
    for number, relation in enumerate(relations):
        if not relation.multi_valued and (places := containers(claims[relation.key], vocabulary, lookups)):
            relations[number] = replace(relation, containers=places)
    if any(relation.containers for relation in relations):
        vocabulary = vocabulary_of(relations)
        claims = _claims(entities, vocabulary)
    items = {key: [found.item for found in group] for key, group in claims.items() if _comparable(group)}
    knowledge = Knowledge(standing(catalog), domains=_domains(items))
    knowledge = em.fit([item for group in items.values() for item in group], knowledge)

    matcher = EntityMatcher(lookups, vocabulary, identity, thresholds.thresholds({}, ()))
    names = [spellings[0] for spellings in reader.sample_names(1, TRIAL_NAMES)]
    tried = [r for n in range(0, len(names), 100) for r in matcher.resolve(names[n : n + 100]) if r.trials]
    return Fitted(
        relations,
        combined(knowledge.tally, thresholds.tally(trial for r in tried for trial in r.trials)),
        knowledge.copying,
        knowledge.domains,
        frozenset(entity.anchor for entity in entities),
        frozenset(entity.anchor for r in tried for entity in r.entities),
    )


def _overridden(relation: Relation, catalog: Catalog, settings: Mapping[str, bool]) -> Relation:
    for id in relation.fields:
        if (setting := settings.get(catalog.fields[id].name)) is not None:
            return replace(relation, multi_valued=setting, list_share=float(setting))
    return relation


def _claims(entities: Sequence[Entity], vocabulary: Vocabulary) -> defaultdict[str, list[Claims]]:
    """By relation, the items on which sources can be compared."""
    matches = {
        relation.key: vocabulary.exactly(relation) for relation in vocabulary.relations if not relation.naming
    }
    found = defaultdict(list)
    for entity in entities:
        for key in vocabulary.relations_of(member.record for member in entity.members):
            if (
                key in matches
                and (claims := gather(entity, matches[key], vocabulary))
                and len(claims.item.reports) > 1
            ):
                found[key].append(claims)
    return found


def _comparable(sample: Sequence[Claims]) -> bool:
    items = (claims.item for claims in sample)
    agreed = sum(bool(i.support) or sum(len(r.values) for r in i.reports) > len(i.values) for i in items)
    return len(sample) < 1 / COMPARABLE or agreed >= COMPARABLE * len(sample)


def _domains(items: Mapping[str, Sequence[Item]]) -> dict[str, tuple[str, ...]]:
    domains = {}
    for relation, group in items.items():
        values = {value for item in group for value in item.values}
        if 1 < len(values) <= min(MAX_DOMAIN, len(group) // ITEMS_PER_VALUE):
            domains[relation] = tuple(sorted(values))
    return domains
