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
from kgfusion.values.text import words as words_of
from kgfusion.verification.comparing import Fit, country_of, moment_of, quantity_of
from kgfusion.verification.cues import OWN, STATED, SYNONYM, Cue, Side, cue, is_role, relatedness, side
from kgfusion.verification.figures import Shape
from kgfusion.verification.judging import Extent, Found
from kgfusion.verification.mentions import Mention
from kgfusion.verification.sentences import CONJUNCTIONS, PAUSES, REACH, RELATIVES, Group, Sentence
from kgfusion.verification.tokens import Token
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
# Words on either side of a mention that may state its relation.
WINDOW = 12
# Words of one sentence that are read as a whole. Real sentences are shorter.
WORDS_READ = 128


class Context(NamedTuple):
    """The words that say what a group of mentions is."""

    own: tuple[str, ...]
    inherited: tuple[str, ...]
    """Those of an earlier mention, for one with none of its own: "born in Kent on 4 May"."""

    between: tuple[str, ...]
    """Those that stand between it and what it is said of."""


_ACTING = frozenset({"in", "features", "featured", "featuring", "appears", "appeared", "with", "about"})
_PLACED = Context(("in",), (), ())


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
            if not group.is_subject or number > 0 or sentence.about:
                links += self._of_group(sentence, number, links[-REACH:])
        linked = {id(mention) for link in links for mention in (link.entity, link.value)}
        for number, group in enumerate(groups):
            for mention in group.members:
                if id(mention) not in linked and (link := self._of_stray(sentence, number, mention)):
                    links.append(link)
                    linked |= {id(link.entity), id(link.value)}
        for number, group in enumerate(groups):
            for mention in group.members:
                if id(mention) not in linked and (link := self._by_sort(sentence, number, mention, links)):
                    links.append(link)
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
        # After ", was" or "and" the clause's subject goes on, or else the sentence's.
        lead = [token.word for token in group.before[:3]]
        resumes = lead[:1] in (["and"], [","]) and RELATIVES.isdisjoint(lead)
        if (
            resumes
            and scope
            and ("and" in lead or any(map(self._english.is_verb, lead)))
            and not scope[0].is_subject
        ):
            main = next((other for other in groups[:number] if other.is_subject), scope[-1])
            scope = list(dict.fromkeys([scope[-1], main, *scope]))
        if not group.is_subject and not any(o.is_subject or o.members[0].facts for o in scope):
            later = any(other.is_subject for other in groups[number + 1 : number + REACH])
            scope += [] if later else [Group([mention], []) for mention in self._earlier]
        return scope

    def _of_group(self, sentence: Sentence, number: int, made: Sequence[Link]) -> list[Link]:
        group, links = sentence.groups[number], list[Link]()
        scope, context = self._scope(sentence, number), _context(sentence.groups, number)
        paired = any(token.word == "respectively" for token in sentence.groups[-1].after)
        for position, mention in enumerate(group.members):
            # After a comma may come the region of the place before it.
            places = [] if group.is_list else [Group([m], []) for m in group.members[:position][-REACH:]]
            options = [
                (link, other)
                for rank, other in enumerate([*scope, *reversed(places)])
                for partner in _partners(other, position if paired else None)[:REACH]
                for link in self._options(partner, mention, _PLACED if other in places else context, rank)
                if link.agrees or _is_open(link, made, context, other, sentence.groups[:number])
                if link.agrees or other in places or not any(each.agrees for each in links[:1] if places)
            ]
            if not options:
                continue
            best, other = max(options, key=lambda option: option[0].score)
            if not best.agrees and not _is_firm(best, context, places):
                stray = self._of_stray(sentence, number, mention)
                if stray and (stray.value is mention or stray.value.span < mention.span):
                    links.append(stray)
                    continue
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

    def _of_stray(self, sentence: Sentence, number: int, mention: Mention) -> Link | None:
        """For a mention that its own clause does not explain: any other of the text that the sources tie it to."""
        groups, group = sentence.groups, sentence.groups[number]
        before, after = groups[max(number - REACH, 0) : number], groups[number + 1 : number + REACH]
        subject = next((other for other in reversed(before) if other.is_subject), None)
        stranger = subject and not any(m.facts or m.spells or m.stands_for for m in subject.members)
        near = [m for other in (group, *reversed(before), *after) for m in other.members[:REACH]]
        context = _context(groups, number)
        leads = group.is_subject or (number == 0 and not any(map(_tells, context.own)))
        if leads:
            following = tuple(token.word for token in _clause(group.after))[:WINDOW]
            context = Context(following, (), following)
        else:
            context = context._replace(between=())
        if number == 0 and after and mention.shape is not Shape.NAME and after[0].members[0].facts:
            # "In 1988 the tower was completed" has the figure's words after the entity.
            words = tuple(token.word for token in _clause(after[0].after))[:WINDOW]
            fronted = self._options(after[0].members[0], mention, Context(words, (), ()), 0)
            if best := max(fronted, key=lambda link: link.score, default=None):
                return replace(best, negated=_denies(_clause(after[0].after)))
        alone = group.is_subject and not any(other.members[0].shape is Shape.NAME for other in after)
        options: list[Link] = []
        for rank, partner in enumerate([*near, *([] if stranger else self._earlier)]):
            if after and partner in after[0].members and not after[0].is_subject:
                tried = self._options(mention, partner, _context(groups, number + 1), rank)
            elif before and partner in before[-1].members and not leads:
                tried = self._options(partner, mention, _context(groups, number), rank)
            else:
                tried = self._options(*((mention, partner) if leads else (partner, mention)), context, rank)
            options += [
                link
                for link in tried
                if link.found.fit >= Fit.IMPLIED
                or (alone and link.value is mention and link.cue.strength >= SYNONYM)
            ]
        best = max(options, key=lambda link: link.score, default=None)
        if best is None or (mention.stands_for and not best.cue.words):
            return None
        return replace(
            best, negated=_denies(_last_clause(group.before)) != (leads and _denies(_clause(group.after)))
        )

    def _by_sort(
        self, sentence: Sentence, number: int, mention: Mention, made: Sequence[Link]
    ) -> Link | None:
        """For a mention that the grammar does not place: a relation that the words around it state, that has
        no value in the text yet, and that other entities have this value under."""
        groups, group = sentence.groups, sentence.groups[number]
        if mention.stands_for or any(
            token.word in self._english.denying for token in sentence.tokens[:WORDS_READ]
        ):
            return None
        around = [
            m for other in groups[max(number - REACH, 0) : number + REACH] for m in other.members[:REACH]
        ]
        subjects = [m for other in groups[:number][-REACH:] if other.is_subject for m in other.members]
        if any(not (m.facts or m.spells or m.stands_for) for m in subjects):
            return None
        words = tuple(token.word for token in (*_last_clause(group.before), *_clause(group.after)[:WINDOW]))
        options = []
        for rank, entity in enumerate([*around, *self._earlier]):
            for fact in entity.facts if entity.text != mention.text and not entity.guessed else ():
                said = cue(self.names(fact), words)
                given = any(link.fact.claims.item == fact.claims.item for link in made[-REACH:])
                found = mention.among(fact)
                if given or found.fit or said.strength < STATED or not _suits(mention, fact):
                    continue
                if not all(map(self._english.is_light, said.words)) and self._is_familiar(mention, fact):
                    options.append(Link(entity, mention, fact, found, said, said.strength - DISTANCE * rank))
        return max(options, key=lambda link: link.score, default=None)

    def _options(self, left: Mention, right: Mention, context: Context, rank: int) -> Iterator[Link]:
        if left.text == right.text and (left.stands_for or right.stands_for or not right.spells):
            return
        for entity, value, stands in ((left, right, Side.LEFT), (right, left, Side.RIGHT)):
            cues = [self._cue(fact, context) for fact in entity.facts]
            explained = frozenset[str]().union(*(each.words for each in cues))
            for fact, said in zip(entity.facts, cues, strict=True):
                found = value.among(fact)
                if value.shape is not Shape.NAME and not found.fit and _is_in_name(value, entity):
                    continue
                if not (found.fit or _suits(value, fact)) or self._is_shifted(fact, value, context):
                    continue
                sides = {side(name, context.between, said) for name in self.names(fact)} - {None}
                if sides and stands not in sides and value.shape is Shape.NAME:
                    continue
                link = Link(entity, value, fact, found, said, stands=stands, pointed=bool(sides))
                if score := self._score(link, context, explained):
                    yield replace(link, score=score - DISTANCE * rank)

    def _score(self, link: Link, context: Context, explained: frozenset[str]) -> float:
        """0 for a reading that the words do not allow."""
        strength, value = link.cue.strength, link.value
        if link.found.fit is Fit.NEAR:
            stated = strength >= STATED or value.shape is not Shape.NAME
            return strength + NEARLY_AGREES if stated and self._allows(link, context, explained) else 0
        if link.agrees:
            return max(strength, LEAST_CUE) + AGREES if self._allows(link, context, explained) else 0
        if link.entity.guessed or link.entity.text == value.text:
            return 0
        familiar = self._is_familiar(value, link.fact)
        if _is_country(value.text) and all(_is_country(known.text) for known in link.fact.claims.values):
            placed = context.own and "in" in context.own and not any(map(_tells, context.own))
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
        foreign = list(filter(_tells, words))
        role = is_role(names[0]) or link.fact.claims.values[0].kind is Kind.PERSON
        if not foreign or link.cue.strength >= SYNONYM:
            # Whoever a film "features", or is "in" it, need not be its writer.
            return not role or link.cue.strength >= STATED or _ACTING.isdisjoint(context.own[:3])
        listed = any(english.is_relational(word) or word in thesaurus().known for word in foreign)
        if role and listed:
            return False
        needed = RELATED_TO_ROLE if role or listed else RELATED
        return max(relatedness(encoder_of(self._graph), names[0], word) for word in foreign) >= needed

    def _is_shifted(self, fact: Fact, value: Mention, context: Context) -> bool:
        """A vice president is not the president."""
        shifting = self._english.unlike.intersection(context.own)
        return any(word not in " ".join((*self.names(fact), value.text)).lower() for word in shifting)

    def _contradicts(self, link: Link, context: Context, explained: frozenset[str], familiar: bool) -> bool:
        """Whether the words put a value that the sources do not give under this relation."""
        english, value, strength = self._english, link.value, link.cue.strength
        weak = all(map(english.is_light, link.cue.words)) and strength < OWN and not self._is_named(link)
        if strength >= STATED and not weak:
            return (
                strength >= SYNONYM
                or link.pointed
                or familiar
                or value.shape is not Shape.NAME
                or not value.spells
            )
        if any(map(_tells, context.own)) or any(_tells(w) and w not in explained for w in context.inherited):
            return False
        if value.shape in (Shape.YEAR, Shape.DATE):
            # A bare year is the entity's only one.
            dated = [fact for fact in link.entity.facts if _suits(value, fact, strictly=True)]
            return dated == [link.fact] and link.stands is Side.LEFT
        described = value.text.islower() and link.stands is Side.LEFT
        return familiar and value.shape is Shape.NAME and (strength >= STATED or described)

    def _is_named(self, link: Link) -> bool:
        """Whether a verb of the relation's own name states it, as "serves" does "city served"."""
        roots = {self._english.root(word) for word in link.fact.claims.item.relation.split()}
        return any(
            self._english.is_verb(word) and self._english.root(word) in roots for word in link.cue.words
        )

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
            a in ("a", "an") and b in link.cue.words and is_role(b)
            for a, b in zip(said, said[1:], strict=False)
        )
        adding = english.adding - ({"also"} if link.value is not groups[number].members[0] else set())
        aliased = "known" in said
        several = (indefinite and link.fact.claims.item.multi_valued) or (
            not adding.isdisjoint(said) and not aliased
        )
        # "A comedy" does not say that it is nothing else.
        whole = Extent.UNSAID if link.value.text.islower() and not link.cue.words else Extent.WHOLE
        return replace(link, negated=negated, extent=Extent.PART if several else whole)


def _tells(word: str) -> bool:
    english = wording()
    return word.isalpha() and not english.is_light(word) and word not in english.denying


def _is_open(
    link: Link, made: Sequence[Link], context: Context, other: Group, earlier: Sequence[Group]
) -> bool:
    """Whether a reading that the sources contradict is one that the grammar allows."""
    own = any(_tells(word) for word in link.cue.words.intersection(context.own))
    if link.stands is Side.RIGHT:
        # An earlier name is the value only if the words point to it, or are its own: "Directed by Ida Berg, ..."
        fronted = other in earlier[:1] and not any(map(_tells, context.own)) and bool(link.cue.words)
        return link.pointed or (fronted and not any(link.value is each.value for each in made))
    if own or not {"but", "not", "instead", "rather"}.isdisjoint(context.own):
        return True
    # In "followed by Imagine by John Lennon" the verb is not Imagine's own.
    borrowed = other in earlier[-1:] and any(token.word in link.cue.words for token in other.before)
    if borrowed and link.value.shape is Shape.NAME and wording().auxiliaries.isdisjoint(context.own):
        return ":" in context.own
    return not any(each.fact is link.fact for each in made)


def _is_firm(link: Link, context: Context, places: Sequence[Group]) -> bool:
    """Whether a mention's own words state the relation, so that no other tie to the sources excuses it."""
    said = [word for word in (*context.own, *context.inherited) if word in link.cue.words]
    return link.cue.strength >= SYNONYM and any(map(_tells, said)) and not places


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

    # What follows counts up to the next predicate: "320 pages", "as his advisor".
    after = [token.word for token in _clause(group.after)]
    if number + 1 < len(groups) and len(after) == len(group.after):
        after = list(
            takewhile(
                lambda w: w not in english.prepositions and (w.endswith("s") or not english.is_verb(w)), after
            )
        )
        after = after if english.auxiliaries.isdisjoint(after) and "'s" not in after else []
    own = words(number) + tuple([] if group.is_subject else after[:WINDOW])
    inherited: tuple[str, ...] = ()
    for at in reversed(range(max(number - REACH, 0), number)):
        if (
            any(map(_tells, own + inherited))
            or not RELATIVES.isdisjoint(own + inherited)
            or (groups[at + 1].is_subject and at > 0)
        ):
            break
        inherited = words(at) + inherited
    return Context(own, inherited[-WINDOW:], own if after[:1] == ["'s"] else words(number))


def _is_in_name(figure: Mention, entity: Mention) -> bool:
    return figure.text in words_of(entity.facts[0].entity.members[0].name)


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
