"""Weighs the ways to read two mentions as an entity and its value."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from kgfusion.matching.thesaurus import thesaurus
from kgfusion.query.graph import Fact, FusedGraph
from kgfusion.values.lookup import probe_keys
from kgfusion.values.style import Kind
from kgfusion.values.text import text_key
from kgfusion.values.text import words as words_of
from kgfusion.values.units import conversion
from kgfusion.verification.bounds import limits
from kgfusion.verification.clauses import Context, tells
from kgfusion.verification.comparing import (
    Fit,
    country_of,
    is_other_measure,
    measure_of,
    moment_of,
    quantity_of,
)
from kgfusion.verification.cues import OWN, STATED, SYNONYM, Cue, Side, cue, is_role, relatedness, side
from kgfusion.verification.figures import Shape
from kgfusion.verification.judging import Extent, Found
from kgfusion.verification.mentions import Mention
from kgfusion.verification.wording import wording

# A reading scores its cue, and agreeing with the sources adds to that. So a value that the sources give
# outweighs a word that merely goes with another relation, but not that relation's own name or a synonym.
LEAST_CUE, AGREES, NEARLY_AGREES = 0.5, 0.37, 0.1
# What it adds that other entities have the value under the relation, and that a country is put under one of
# countries: "in France" gives the country before it gives the location.
FAMILIAR, COUNTRY = 0.05, 0.36
# Each step further from the mention, which only breaks ties.
DISTANCE = 0.001
# The cosine to a relation's name from which an unlisted word may be a way to state it, and a role.
RELATED, RELATED_TO_ROLE = 0.2, 0.5
# The cosine to a claim's relation or value from which a word adds nothing to it.
RESTATES = 0.45

_ACTING = frozenset({"in", "features", "featured", "featuring", "appears", "appeared", "with", "about"})
_WHERE = frozenset({"in", "into", "at", "from"})
# What a bare "by" states.
_MAKERS = frozenset({"author", "artist"})


@dataclass(frozen=True)
class Link:
    """One claim of a sentence."""

    entity: Mention
    value: Mention
    fact: Fact
    found: Found
    cue: Cue
    score: float = 0.0
    negated: bool = False
    extent: Extent = Extent.WHOLE
    stands: Side = Side.LEFT
    pointed: bool = False
    """The words show which of the two is the entity."""

    @property
    def agrees(self) -> bool:
        return self.found.fit >= Fit.NEAR


class Weigher:
    def __init__(self, graph: FusedGraph) -> None:
        self.graph, self._english = graph, wording()
        self._names: dict[str, tuple[str, ...]] = {}

    def names(self, fact: Fact) -> tuple[str, ...]:
        key, vocabulary = fact.claims.item.relation, self.graph.vocabulary
        if key not in self._names:
            fields = vocabulary.by_key[key].fields
            self._names[key] = tuple(dict.fromkeys(vocabulary.fields[id].name for id in fields))
        return self._names[key]

    def restates(self, link: Link, word: str) -> bool:
        """Whether a word only says again what a claim does, as "digitally" does of a download."""
        name, encoder = self.names(link.fact)[0], self.graph.encoder
        if is_role(name) or word in self._english.denying or measure_of(link.value.text) == "money":
            return False
        return max(relatedness(encoder, text, word) for text in (name, link.value.text)) >= RESTATES

    def may_count(self, link: Link, word: str) -> bool:
        """Whether a noun may be the unit of a relation that no word states."""
        known = conversion(word) is not None
        return known or relatedness(self.graph.encoder, self.names(link.fact)[0], word) >= RESTATES

    def readings(self, left: Mention, right: Mention, context: Context, rank: int) -> Iterator[Link]:
        if left.text == right.text and (left.stands_for or right.stands_for or not right.spells):
            return
        for entity, value, stands in ((left, right, Side.LEFT), (right, left, Side.RIGHT)):
            cues = [self._cue(fact, context) for fact in entity.facts]
            explained = frozenset[str]().union(*(each.words for each in cues))
            for fact, said in zip(entity.facts, cues, strict=True):
                found = value.among(fact)
                if value.shape is not Shape.NAME and not found.fit and _is_in_name(value, entity):
                    continue
                if value.shape is not Shape.NAME and is_other_measure(value.text, _best(fact)):
                    continue
                if not (found.fit or suits(value, fact)) or self._is_shifted(fact, value, context, said):
                    continue
                sides = {side(name, context.between, said) for name in self.names(fact)} - {None}
                if sides and stands not in sides and value.shape is Shape.NAME:
                    continue
                link = Link(entity, value, fact, found, said, stands=stands, pointed=bool(sides))
                if score := self._score(link, context, explained):
                    yield replace(link, score=score - DISTANCE * rank)

    def is_familiar(self, value: Mention, fact: Fact) -> bool:
        fields = self.graph.vocabulary.by_key[fact.claims.item.relation].fields
        return bool(self.graph.lookups.records_with_values(fields, probe_keys(value.text), 1))

    def _score(self, link: Link, context: Context, explained: frozenset[str]) -> float:
        """0 for a reading that the words do not allow."""
        strength, value = link.cue.strength, link.value
        if value.shape is not Shape.NAME and limits(value.text):
            # Many values lie within a bound, so that only the words or the unit can choose the relation.
            stated = strength >= STATED and any(map(tells, link.cue.words))
            equated = not (self._english.auxiliaries.isdisjoint(context.own) or any(map(tells, context.own)))
            stated = stated or (equated and _is_only_measure(link))
            fits = stated and suits(value, link.fact) and not link.entity.guessed
            return max(strength, STATED) if fits else 0
        if link.found.fit is Fit.NEAR:
            stated = strength >= STATED or value.shape is not Shape.NAME
            return strength + NEARLY_AGREES if stated and self._allows(link, context, explained) else 0
        if link.agrees:
            return max(strength, LEAST_CUE) + AGREES if self._allows(link, context, explained) else 0
        if link.entity.guessed or link.entity.text == value.text:
            return 0
        familiar = self.is_familiar(value, link.fact)
        if is_country(value.text) and not (familiar or _gives_country(link.fact)):
            return 0  # It may be the country of the town that the sources give.
        if is_country(value.text) and all(is_country(known.text) for known in link.fact.claims.values):
            placed = context.own and "in" in context.own and not any(map(tells, context.own))
            if placed and link.stands is Side.LEFT and link.fact.claims.item.relation.endswith("country"):
                return max(strength, LEAST_CUE) + COUNTRY
        return (
            max(strength, STATED) + FAMILIAR * familiar
            if self._contradicts(link, context, explained, familiar)
            else 0
        )

    def _cue(self, fact: Fact, context: Context) -> Cue:
        own = cue(self.names(fact), context.own)
        if own.strength < OWN and context.inherited:
            return max(own, cue(self.names(fact), context.inherited + context.own))
        return own

    def _allows(self, link: Link, context: Context, explained: frozenset[str]) -> bool:
        """Whether the words could mean the relation under which the sources give the value."""
        english, names = self._english, self.names(link.fact)

        if link.cue.strength >= STATED and not all(map(english.is_light, link.cue.words)):
            return True
        words = [w for w in context.own if w not in link.cue.words]
        words += [w for w in context.inherited if w not in explained]
        foreign = list(filter(tells, words))
        role = is_role(names[0]) or link.fact.claims.values[0].kind is Kind.PERSON
        if not foreign or link.cue.strength >= SYNONYM:
            # Whoever a film "features", or is "in" it, need not be its writer.
            return not role or link.cue.strength >= STATED or _ACTING.isdisjoint(context.own[:3])
        listed = any(english.is_relational(word) or word in thesaurus().known for word in foreign)
        if role and listed:
            return False
        needed = (
            RELATED_TO_ROLE
            if role
            or link.value.shape is Shape.YEAR
            or (listed and link.value.shape is not Shape.NAME)
            or english.telling.intersection(foreign, context.own)
            else RELATED
        )
        return max(relatedness(self.graph.encoder, names[0], word) for word in foreign) >= needed

    def _is_shifted(self, fact: Fact, value: Mention, context: Context, said: Cue) -> bool:
        """A vice president is not the president."""
        shifting = self._english.unlike.intersection(context.own) - said.words
        return any(word not in " ".join((*self.names(fact), value.text)).lower() for word in shifting)

    def _contradicts(self, link: Link, context: Context, explained: frozenset[str], familiar: bool) -> bool:
        """Whether the words put a value that the sources do not give under this relation."""
        english, value, strength = self._english, link.value, link.cue.strength
        role = is_role(self.names(link.fact)[0])
        if role and link.stands is Side.LEFT and not _WHERE.isdisjoint(context.between[-1:]):
            return False  # "Published in Leeds" names no publisher.
        if strength < SYNONYM and link.stands is Side.LEFT and self._is_about_another(link, context):
            return False
        weak = all(map(english.is_light, link.cue.words)) and strength < SYNONYM and not self._is_named(link)
        if strength >= STATED and (link.pointed or not weak):
            return (
                strength >= SYNONYM
                or link.pointed
                or familiar
                or value.shape is not Shape.NAME
                or not value.spells
            )
        if any(map(tells, context.own)) or any(tells(w) and w not in explained for w in context.inherited):
            return False
        if value.shape in (Shape.YEAR, Shape.DATE):
            # A bare year is the entity's only one.
            dated = [fact for fact in link.entity.facts if suits(value, fact, strictly=True)]
            # Not so after a noun: "became the owner of Low Tide in 2018".
            event = all(english.is_verb(word) for word in context.inherited if tells(word))
            return dated == [link.fact] and link.stands is Side.LEFT and event
        if value.shape is Shape.AMOUNT:
            # So is a bare price, in a list such as "Aero X2: $399".
            return _is_only_measure(link) and not any(word.isalpha() for word in context.own)
        # "A comedy", "the Western film", "an album by Ida Berg".
        describes = value.text.islower() or (context.own and all(map(english.is_kind, context.own)))
        described = ("by" in context.own[-1:] if role else describes) and link.stands is Side.LEFT
        expected = familiar or (role and described and link.fact.claims.item.relation in _MAKERS)
        return bool(expected and value.shape is Shape.NAME and (strength >= STATED or described))

    def _is_about_another(self, link: Link, context: Context) -> bool:
        """Whether a verb that only goes with the relation has a part that the relation has no place for:
        "founded by Ida Berg" gives no location, and "opened a library in 2015" dates only the library."""
        if link.value.shape is Shape.NAME:
            agent = is_role(self.names(link.fact)[0]) or link.fact.claims.values[0].kind is Kind.PERSON
            return "by" in context.between[-1:] and not agent
        return link.value.shape in (Shape.YEAR, Shape.DATE) and any(
            word in link.cue.words and self._english.is_verb(word) and following in ("a", "an")
            for word, following in pairwise(context.own)
        )

    def _is_named(self, link: Link) -> bool:
        """Whether a verb of the relation's own name states it, as "serves" does "city served"."""
        roots = {self._english.root(word) for word in link.fact.claims.item.relation.split()}
        return any(
            self._english.is_verb(word) and self._english.root(word) in roots for word in link.cue.words
        )


def _is_only_measure(link: Link) -> bool:
    """Whether the figure's unit fits this relation of the entity, and no other."""
    measure = measure_of(link.value.text)
    return bool(measure) and [f for f in link.entity.facts if measure_of(_best(f)) == measure] == [link.fact]


def _best(fact: Fact) -> str:
    return fact.claims.values[fact.fused.accepted[0]].text


def _is_in_name(figure: Mention, entity: Mention) -> bool:
    return figure.text in words_of(entity.facts[0].entity.members[0].name)


def _gives_country(fact: Fact) -> bool:
    return any(is_country(known.text.rpartition(",")[2]) for known in fact.claims.values)


def is_country(text: str) -> bool:
    return country_of(text_key(text)) is not None


def suits(value: Mention, fact: Fact, *, strictly: bool = False) -> bool:
    """Whether the mention is the sort of thing that the fact's values are."""
    known = fact.claims.values[fact.fused.accepted[0]]
    dated = known.kind is Kind.TIME or (known.kind is not Kind.NUMBER and moment_of(known.text) is not None)
    if value.shape is Shape.DATE or (value.shape is Shape.YEAR and (dated or strictly)):
        return dated
    if "@" in value.text or "@" in known.text:
        return "@" in value.text and "@" in known.text
    counted = quantity_of(known.text) is not None
    if value.shape is Shape.NAME:
        return not (dated or counted or known.kind is Kind.BOOLEAN or known.text.replace("-", "").isdecimal())
    return not dated and (counted or (known.kind is not Kind.PERSON and any(map(str.isdigit, known.text))))
