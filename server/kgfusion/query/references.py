"""Names an entity, and gives it an id that outlives changes to the store.

The id is the IRI's if there is one. Otherwise it comes from the entity's record in its oldest source, so
neither adding files, nor loading one again, nor asking in another spelling changes it.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from hashlib import blake2b

from kgfusion.matching.identity import Entity
from kgfusion.matching.names import parse
from kgfusion.query.results import EntityRef
from kgfusion.store.rows import Record

Mark = tuple[float | str, ...]


def reference(entity: Entity, mark: Mark = ()) -> EntityRef:
    """`mark` tells the entity from its namesakes."""
    names = Counter(member.record.name for member in entity.members if member.score == entity.score)
    name = max(names, key=lambda name: (names[name], not name.islower() and not name.isupper()))
    iri = min((m.record.iri for m in entity.members if is_global(m.record.iri)), default="")
    identity = iri or repr((parse(_oldest(entity).name).key or entity.anchor, *mark))
    return EntityRef(blake2b(identity.encode(), digest_size=8).hexdigest(), name, iri)


def is_global(iri: str) -> bool:
    """False for none, and for a blank node's label."""
    return iri[:1] not in ("", "_")


def marks(namesakes: Sequence[Entity]) -> Mapping[int, Mark]:
    """By anchor: the oldest source, and as many of its first values as tell it from that source's others.

    An entity that had the name to itself before the others came has no mark, and so keeps its id.
    """
    oldest = {entity.anchor: _oldest(entity) for entity in namesakes}
    first = min(map(_source, oldest.values()))
    found: dict[int, Mark] = {}
    length = 0
    while oldest:
        alike: defaultdict[Mark, list[int]] = defaultdict(list)
        for anchor, record in oldest.items():
            texts: Mark = tuple(claim.text for claim in record.claims[:length])
            alike[(_source(record), *texts)].append(anchor)
        for mark, anchors in alike.items():
            if len(anchors) == 1 or len(mark) <= length:
                for number, anchor in enumerate(sorted(anchors)):
                    found[anchor] = () if mark == (first,) else (*mark, number)
                    del oldest[anchor]
        length += 1
    return found


def _oldest(entity: Entity) -> Record:
    return min((member.record for member in entity.members), key=lambda record: (_source(record), record.id))


def _source(record: Record) -> float:
    """A source's id, unlike a record's, survives the replacement of its file."""
    return min((claim.source for claim in record.claims), default=float("inf"))
