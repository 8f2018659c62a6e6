"""The documents in which the store keeps what it has learned and what users have set, and their JSON."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from kgfusion.fusion.knowledge import Copying, Standing
from kgfusion.fusion.tally import Tally
from kgfusion.learning.thresholds import MIN_TRIALS
from kgfusion.matching.mappings import Concept, ConceptLink, Mappings
from kgfusion.matching.relations import Relation
from kgfusion.store.rows import Catalog

# The topics that are derived from the data and the questions, and then those that are the users' own.
FITTED, ASKED = "fitted", "asked"
CORRECTIONS, MULTI_VALUED = "corrections", "multi_valued"
FIELD_MAPPINGS, CONCEPT_MAPPINGS = "field_mappings", "concept_mappings"

# Questions may add to a count at most this share of what the sample gave it, plus a little for a count that
# the sample missed. So no choice of questions moves a source's trust on a relation by much more than 0.1.
QUESTIONS_SHARE, QUESTIONS_FLOOR = 0.1, 0.6


@dataclass(frozen=True)
class Fitted:
    """What was learned from the sample."""

    relations: Sequence[Relation] = ()
    tally: Tally = field(default_factory=dict)
    copying: Copying = field(default_factory=dict)
    domains: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    sampled: frozenset[int] = frozenset()
    """The anchors of the entities that were counted."""
    tried: frozenset[int] = frozenset()
    """The anchors of those whose inexact matches were."""

    def to_json(self) -> Any:
        return {
            "relations": [asdict(relation) for relation in self.relations],
            "tally": tally_to_json(self.tally),
            "copying": self.copying,
            "domains": self.domains,
            "sampled": sorted(self.sampled),
            "tried": sorted(self.tried),
        }

    @classmethod
    def from_json(cls, body: Any) -> "Fitted":
        if body is None:
            return cls()
        return cls(
            [
                Relation(**r | {"fields": tuple(r["fields"]), "apart": tuple(r["apart"])})
                for r in body["relations"]
            ],
            tally_from_json(body["tally"]),
            {
                relation: {
                    int(one): {int(other): c for other, c in row.items()} for one, row in table.items()
                }
                for relation, table in body["copying"].items()
            },
            {relation: tuple(values) for relation, values in body["domains"].items()},
            frozenset(body["sampled"]),
            frozenset(body["tried"]),
        )


@dataclass(frozen=True)
class Correction:
    """A user's answer to a question, as given, and what it comes to in the data as it stands."""

    entity: str
    relation: str
    where: Sequence[Sequence[str]]
    values: Sequence[str]
    records: Sequence[int] = ()
    """Empty while the entity is not in the store."""
    relation_key: str = ""
    tally: Tally = field(default_factory=dict)
    """What it shows of the sources."""


def corrections_to_json(corrections: Sequence[Correction]) -> Any:
    return [vars(correction) | {"tally": tally_to_json(correction.tally)} for correction in corrections]


def corrections_from_json(body: Any) -> list[Correction]:
    return [Correction(**row | {"tally": tally_from_json(row["tally"])}) for row in body or ()]


def concept_links_from_json(concepts: Any) -> dict[str, list[ConceptLink]]:
    return {
        name: [
            ConceptLink(Concept(one, tuple(labels)), Concept(other, tuple(others)), exact)
            for (one, labels), (other, others), exact in links
        ]
        for name, links in (concepts or {}).items()
    }


def mappings_from_json(fields: Any, concepts: Any, catalog: Catalog) -> Mappings:
    """`fields` is by the name of a file and of its field; `concepts` holds each named mapping's links."""
    return Mappings(
        [link for links in concept_links_from_json(concepts).values() for link in links],
        {
            (id, name): names
            for id, file in catalog.files.items()
            for name, names in (fields or {}).get(file.name, {}).items()
        },
    )


def tally_to_json(tally: Tally) -> Any:
    return [[*key, *counts] for key, counts in tally.items()]


def tally_from_json(body: Any) -> Tally:
    return {tuple(row[:-2]): (row[-2], row[-1]) for row in body or ()}


def capped(asked: Tally, sample: Tally) -> Tally:
    """The questions' counts, scaled down to what they may weigh."""
    scaled = {}
    for key, (successes, trials) in asked.items():
        floor = MIN_TRIALS if key[0] == "match" else QUESTIONS_FLOOR  # Or no threshold could ever fall.
        weight = min(trials, floor + QUESTIONS_SHARE * sample.get(key, (0.0, 0.0))[1])
        scaled[key] = successes / trials * weight, weight
    return scaled


def standing(catalog: Catalog) -> dict[int, Standing]:
    return {
        id: Standing(source.claims, source.completeness, source.prior)
        for id, source in catalog.sources.items()
    }
