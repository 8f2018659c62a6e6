"""Reads a sentence's claims: which mention is the value of which relation of which entity.

Each mention is tried with those before it, either way round. The words between them choose the relation, and
the sources' values only settle what the words leave open. So a right name under the wrong relation is refuted.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import NamedTuple

from kgfusion.matching.thesaurus import thesaurus
from kgfusion.query.graph import Fact, FusedGraph
from kgfusion.query.overlay import encoder_of
from kgfusion.values.lookup import probe_keys
from kgfusion.values.style import Kind
from kgfusion.values.text import text_key
from kgfusion.verification.comparing import Fit, country_of, moment_of, quantity_of
from kgfusion.verification.cues import OWN, STATED, SYNONYM, Cue, Side, cue, is_role, relatedness, side
from kgfusion.verification.figures import Shape
from kgfusion.verification.judging import Extent, Found
from kgfusion.verification.mentions import Mention
from kgfusion.verification.sentences import CONJUNCTIONS, PAUSES, REACH, RELATIVES, Group, Sentence
from kgfusion.verification.tokens import Token
from kgfusion.verification.wording import wording

# What agreeing with the sources adds to a reading's cue: enough to choose among usual words for two
# relations, and not enough to outweigh the other relation's own name.
AGREES = 0.28
# What a value that other entities have under the relation adds.
FAMILIAR = 0.05
# The cosine to a relation's name from which an unlisted word may be a way to state it, and a role.
RELATED, RELATED_TO_ROLE = 0.2, 0.5
# Words on either side of a mention that may state its relation.
WINDOW = 12


class Context(NamedTuple):
    """The words that say what a group of mentions is."""

    own: tuple[str, ...]
    inherited: tuple[str, ...]
    """Those of an earlier mention, for one with none of its own: "born in Kent on 4 May"."""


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

    @property
    def agrees(self) -> bool:
        return self.found.fit >= Fit.NEAR


class Linker:
    def __init__(self, graph: FusedGraph) -> None:
        self._graph, self._english = graph, wording()
        self._earlier: list[Mention] = []
        """The mentions of earlier sentences, the latest sentence's first, and its subject before the rest."""
        self._names: dict[str, tuple[str, ...]] = {}

    def links(self, sentence: Sentence) -> list[Link]:
        groups, links = sentence.groups, list[Link]()
        for number, group in enumerate(groups):
            self._graph.check()
            if not group.is_subject or number > 0:
                links += self._of_group(
                    sentence, number, self._scope(sentence, number), _context(groups, number)
                )
        for number, group in enumerate(groups):
            linked = {id(mention) for link in links for mention in (link.entity, link.value)}
            for mention in group.members:
                if id(mention) not in linked and not mention.stands_for:
                    links += self._of_stray(sentence, number, mention, linked)
        if not sentence.about:
            named = sorted(sentence.mentions, key=lambda mention: not mention.facts)
            unknown = groups and groups[0].is_subject and not links and not groups[0].members[0].facts
            self._earlier = [] if unknown else [*named, *self._earlier][:REACH]
        return links

    def names(self, fact: Fact) -> tuple[str, ...]:
        key, vocabulary = fact.claims.item.relation, self._graph.vocabulary
        if key not in self._names:
            fields = vocabulary.by_key[key].fields
            self._names[key] = tuple(dict.fromkeys(vocabulary.fields[id].name for id in fields))
        return self._names[key]

    def _scope(self, sentence: Sentence, number: int) -> list[Group]:
        """The groups that this one may be said of, the likeliest first: back as far as the clause's subject."""
        groups, group = sentence.groups, sentence.groups[number]
        if sentence.about:
            return [Group([sentence.about], [], is_subject=True)]
        if group.is_subject and any(other.is_subject for other in groups[:number][-REACH:]):
            return []
        scope = []
        for other in reversed(groups[max(number - REACH, 0) : number]):
            scope.append(other)
            if other.is_subject:
                break
        lead = [token.word for token in group.before if token.word != ","][:1]
        resumes = lead == ["and"] or (lead and lead[0] in self._english.auxiliaries)
        if resumes and scope:
            main = next((other for other in groups[:number] if other.is_subject), scope[-1])
            scope = list(dict.fromkeys([scope[-1], main, *scope]))
        if not group.is_subject and not any(o.is_subject or o.members[0].facts for o in scope):
            later = any(other.is_subject for other in groups[number + 1 : number + REACH])
            scope += [] if later else [Group([mention], []) for mention in self._earlier]
        return scope

    def _of_group(self, sentence: Sentence, number: int, scope: list[Group], context: Context) -> list[Link]:
        group, links = sentence.groups[number], list[Link]()
        paired = any(token.word == "respectively" for token in sentence.tokens)
        for position, mention in enumerate(group.members):
            nearer = [] if group.is_list else [Group([m], []) for m in group.members[:position][-REACH:]]
            options = [
                (link, other)
                for rank, other in enumerate([*scope, *nearer])
                for partner in _partners(other, position if paired else None)[:REACH]
                for link in self._options(partner, mention, context, group, other, rank)
            ]
            if not options:
                continue
            best, other = max(options, key=lambda option: option[0].score)
            chosen = self._with_companions(best, [link for link, of in options if of is other], context)
            if other.is_list:
                chosen = [link for link, of in options if of is other and _is_like(link, chosen, mention)]
            links += [self._qualified(link, sentence, number, other) for link in chosen]
        return links

    def _with_companions(self, best: Link, options: Sequence[Link], context: Context) -> list[Link]:
        """ "Written and directed by" makes two claims."""
        chosen = [best]
        for link in sorted(options, key=lambda link: -link.score) if "and" in context.own[1:] else ():
            same_pair = (link.entity, link.value) == (best.entity, best.value)
            fresh = all(link.cue.words.isdisjoint(other.cue.words) for other in chosen)
            if same_pair and fresh and link.cue.strength >= SYNONYM and link.fact is not best.fact:
                chosen.append(link)
        return chosen

    def _of_stray(self, sentence: Sentence, number: int, mention: Mention, linked: set[int]) -> list[Link]:
        """For a mention that its own clause does not explain: any other of the text that the sources tie it to."""
        groups, group = sentence.groups, sentence.groups[number]
        around = [other for other in groups[max(number - REACH, 0) : number + REACH] if other is not group]
        subject = next((other for other in reversed(groups[:number][-REACH:]) if other.is_subject), None)
        stranger = subject and not any(m.facts or m.spells or id(m) in linked for m in subject.members)
        partners = [m for other in [group, *around] for m in other.members[:REACH] if m is not mention]
        context = _context(groups, number)
        if group.is_subject:
            context = Context(tuple(token.word for token in _clause(group.after))[:WINDOW], ())
        alone = group.is_subject and not any(
            other.members[0].shape is Shape.NAME for other in groups[number + 1 :]
        )
        options = [
            link
            for rank, partner in enumerate([*partners, *([] if stranger else self._earlier)])
            for link in self._options(partner, mention, context, None, None, rank)
            if link.agrees or (alone and link.value is mention and link.cue.strength >= SYNONYM)
        ]
        best = max(options, key=lambda link: link.score, default=None)
        if best is None:
            return []
        denied = _denies(_clause(group.after) if group.is_subject else _last_clause(group.before))
        return [replace(best, negated=denied)]

    def _options(
        self,
        left: Mention,
        right: Mention,
        context: Context,
        group: Group | None,
        other: Group | None,
        rank: int,
    ) -> Iterator[Link]:
        if (left.stands_for or left) is (right.stands_for or right):
            return
        between = [token.word for token in _last_clause(group.before)] if group else []
        for entity, value, stands in ((left, right, Side.LEFT), (right, left, Side.RIGHT)):
            cues = [self._cue(fact, context) for fact in entity.facts]
            explained = frozenset[str]().union(*(each.words for each in cues))
            for fact, said in zip(entity.facts, cues, strict=True):
                found, names = value.among(fact), self.names(fact)
                if any(side(name, between) not in (None, stands) for name in names):
                    continue
                link = Link(entity, value, fact, found, said)
                if link.agrees and self._allows(link, context, explained):
                    bonus = AGREES if found.fit >= Fit.IMPLIED else AGREES / 2
                    yield replace(link, score=max(said.strength, STATED) + bonus - rank / 1000)
                elif not link.agrees and not entity.guessed and _suits(value, fact):
                    # An earlier name is the value only as its clause's subject, or just before the entity.
                    if stands is Side.RIGHT and other and not (other.is_subject or rank == 0):
                        continue
                    familiar = self._is_familiar(value, fact)
                    if self._contradicts(link, context, familiar):
                        yield replace(link, score=said.strength + FAMILIAR * familiar - rank / 1000)

    def _cue(self, fact: Fact, context: Context) -> Cue:
        own = cue(self.names(fact), context.own)
        if own.strength < OWN and context.inherited:
            return max(own, cue(self.names(fact), context.inherited + context.own))
        return own

    def _allows(self, link: Link, context: Context, explained: frozenset[str]) -> bool:
        """Whether the words could mean the relation under which the sources give the value."""
        english, names = self._english, self.names(link.fact)
        if self._is_shifted(link, context):
            return False
        if link.cue.strength >= STATED and not all(map(english.is_light, link.cue.words)):
            return True
        words = [w for w in context.own if w not in link.cue.words]
        words += [w for w in context.inherited if w not in explained]
        foreign = [w for w in words if w.isalpha() and not english.is_light(w) and w not in english.denying]
        if not foreign or link.cue.strength >= SYNONYM:
            return True
        role = is_role(names[0]) or link.fact.claims.values[0].kind is Kind.PERSON
        listed = any(english.is_relational(word) or word in thesaurus().known for word in foreign)
        needed = RELATED_TO_ROLE if role or listed else RELATED
        return max(relatedness(encoder_of(self._graph), names[0], word) for word in foreign) >= needed

    def _is_shifted(self, link: Link, context: Context) -> bool:
        named = " ".join((*self.names(link.fact), link.value.text)).lower()
        return any(word in self._english.unlike and word not in named for word in context.own)

    def _contradicts(self, link: Link, context: Context, familiar: bool) -> bool:
        """Whether the words put a value that the sources do not give under this relation."""
        english, value, strength = self._english, link.value, link.cue.strength
        if self._is_shifted(link, context):
            return False
        weak = all(map(english.is_light, link.cue.words)) and strength < OWN
        if strength >= STATED and not weak:
            return strength > 1 / 2 or familiar or value.shape is not Shape.NAME
        if any(word.isalpha() and not english.is_light(word) for word in context.own):
            return False
        if value.shape in (Shape.YEAR, Shape.DATE):
            # A bare year is the entity's only one.
            dated = [fact for fact in link.entity.facts if _suits(value, fact, strictly=True)]
            return dated == [link.fact] and not any(map(english.is_verb, context.inherited))
        if value.shape is Shape.NAME and _is_country(value.text):
            return all(_is_country(known.text) for known in link.fact.claims.values) and "in" in context.own
        return familiar and value.shape is Shape.NAME and strength >= STATED

    def _is_familiar(self, value: Mention, fact: Fact) -> bool:
        fields = self._graph.vocabulary.by_key[fact.claims.item.relation].fields
        return bool(self._graph.lookups.records_with_values(fields, probe_keys(value.text), 1))

    def _qualified(self, link: Link, sentence: Sentence, number: int, other: Group) -> Link:
        """With what the sentence says of the claim: that it is false, or gives one value of several."""
        groups, english = sentence.groups, self._english
        gap = _last_clause(groups[number].before)
        words = {token.word for token in gap}
        negated = _denies(gap)
        if not negated and words.isdisjoint(link.cue.words) and "but" not in words and number:
            earlier = _last_clause(groups[number - 1].before)
            shares_cue = any(token.word in link.cue.words for token in earlier)
            negated = groups[number - 1] is not other and shares_cue and _denies(earlier)
        if other.is_subject or other is groups[0]:
            negated ^= _denies(_last_clause(other.before, through="that"))
        said = [token.word for token in (*gap, *(_last_clause(other.before) if other is groups[0] else ()))]
        indefinite = any(
            a in ("a", "an") and b in link.cue.words for a, b in zip(said, said[1:], strict=False)
        )
        adding = english.adding - ({"also"} if link.value is not groups[number].members[0] else set())
        aliased = "known" in said
        several = (indefinite and link.fact.claims.item.multi_valued) or (
            not adding.isdisjoint(said) and not aliased
        )
        return replace(link, negated=negated, extent=Extent.PART if several else Extent.WHOLE)


def _partners(group: Group, position: int | None) -> list[Mention]:
    return group.members[position : position + 1] if position is not None and group.is_list else group.members


def _is_like(link: Link, chosen: Sequence[Link], mention: Mention) -> bool:
    """Whether a link makes one of the chosen claims, of another member of the list."""
    relation = link.fact.claims.item.relation
    return any(
        relation == other.fact.claims.item.relation and (link.value is mention) == (other.value is mention)
        for other in chosen
    )


def _denies(tokens: Sequence[Token]) -> bool:
    words = [token.word for token in tokens]
    pairs = zip(words, [*words[1:], ""], strict=False)
    return sum(word in wording().denying and after not in ("only", "just") for word, after in pairs) % 2 == 1


def _clause(tokens: Sequence[Token]) -> list[Token]:
    return list(takewhile(lambda token: token.word not in PAUSES | CONJUNCTIONS | RELATIVES, tokens))


def _last_clause(tokens: Sequence[Token], through: str = "") -> list[Token]:
    """From the last pause or conjunction on. An "and" between two verbs or roles is none."""
    english = wording()
    for number in reversed(range(len(tokens))):
        word = tokens[number].word
        previous = tokens[number - 1].word if number else ""
        joins = word == "and" and previous and (english.is_verb(previous) or is_role(previous))
        ends = word in CONJUNCTIONS or (word in PAUSES and number < len(tokens) - 1)
        if (ends and not joins) or (word in RELATIVES and word != through):
            return list(tokens[number:][-WINDOW:])
    return list(tokens[-WINDOW:])


def _context(groups: Sequence[Group], number: int) -> Context:
    english, group = wording(), groups[number]

    def words(at: int) -> tuple[str, ...]:
        return tuple(token.word for token in _last_clause(groups[at].before))

    def tells(some: Sequence[str]) -> bool:
        return any(w.isalpha() and not english.is_light(w) and w not in english.denying for w in some)

    # What follows counts up to the next predicate: "320 pages", "as his advisor".
    after = [token.word for token in _clause(group.after)]
    if number + 1 < len(groups) and len(after) == len(group.after):
        after = list(takewhile(lambda w: w not in english.prepositions and not w.endswith("ed"), after))
        after = after if english.auxiliaries.isdisjoint(after) and "'s" not in after else []
    own = words(number) + tuple([] if group.is_subject else after[:WINDOW])
    inherited: tuple[str, ...] = ()
    for at in reversed(range(max(number - REACH, 0), number)):
        if tells(own + inherited) or (groups[at + 1].is_subject and at > 0):
            break
        inherited = words(at) + inherited
    return Context(own, inherited[-WINDOW:])


def _is_country(text: str) -> bool:
    return country_of(text_key(text)) is not None


def _suits(value: Mention, fact: Fact, *, strictly: bool = False) -> bool:
    """Whether the mention is the sort of thing that the fact's values are."""
    known = fact.claims.values[fact.fused.accepted[0]]
    dated = known.kind is Kind.TIME or (known.kind is not Kind.NUMBER and moment_of(known.text) is not None)
    if value.shape is Shape.DATE or (value.shape is Shape.YEAR and (dated or strictly)):
        return dated
    counted = quantity_of(known.text) is not None
    if value.shape is Shape.NAME:
        return not (dated or counted or known.kind is Kind.BOOLEAN or known.text.replace("-", "").isdecimal())
    return not dated and (counted or (known.kind is not Kind.PERSON and any(map(str.isdigit, known.text))))
