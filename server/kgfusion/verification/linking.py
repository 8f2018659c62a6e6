"""Reads a sentence's claims: which mention is the value of which relation of which entity.

Each mention is tried with those before it, either way round. The words between them choose the relation,
and the sources only settle what the words leave open. So a right name under the wrong relation is refuted.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from kgfusion.verification.clauses import (
    WINDOW,
    Context,
    context_of,
    denies,
    first_clause,
    last_clause,
    tells,
)
from kgfusion.verification.comparing import Fit
from kgfusion.verification.cues import STATED, SYNONYM, Side, cue, is_role, side
from kgfusion.verification.figures import Shape
from kgfusion.verification.judging import Extent
from kgfusion.verification.mentions import Mention
from kgfusion.verification.readings import DISTANCE, Link, Weigher, suits
from kgfusion.verification.sentences import REACH, RELATIVES, Group, Sentence
from kgfusion.verification.wording import wording

_PLACED = Context(("in",), (), ())


class Linker:
    def __init__(self, weigher: Weigher) -> None:
        self._weigher, self._english = weigher, wording()
        self._earlier: list[Mention] = []
        """The mentions of earlier sentences, the latest first, and a sentence's entities before the rest."""

    def links(self, sentence: Sentence) -> list[Link]:
        groups, links = sentence.groups, list[Link]()
        for number, group in enumerate(groups):
            self._weigher.graph.check()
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
                    linked.add(id(link.entity))
        if not sentence.about:
            named = sorted(sentence.mentions, key=lambda mention: not mention.facts)
            unknown = groups and groups[0].is_subject and not links and not groups[0].members[0].facts
            self._earlier = [] if unknown else [*named, *self._earlier][:REACH]
        return links

    def _scope(self, sentence: Sentence, number: int) -> list[Group]:
        """The groups that this one may be said of, the likeliest first, back to the clause's subject."""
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
        scope, context = self._scope(sentence, number), context_of(sentence.groups, number)
        paired = any(token.word == "respectively" for token in sentence.groups[-1].after)
        for position, mention in enumerate(group.members):
            # After a comma may come the region of the place before it.
            places = [] if group.is_list else [Group([m], []) for m in group.members[:position][-REACH:]]
            options = [
                (link, other)
                for rank, other in enumerate([*scope, *reversed(places)])
                for partner in _partners(other, position if paired else None, context)[:REACH]
                for link in self._weigher.readings(
                    partner, mention, _PLACED if other in places else context, rank
                )
                if link.agrees or _is_open(link, made, context, other, sentence.groups[:number])
                if link.agrees
                or other in places
                or link.fact.claims.item.relation.endswith("country")
                or not any(each.agrees for each in links[:1] if places)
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
        """For a mention that its own clause does not explain: any other that the sources tie it to."""
        groups, group = sentence.groups, sentence.groups[number]
        before, after = groups[max(number - REACH, 0) : number], groups[number + 1 : number + REACH]
        subject = next((other for other in reversed(before) if other.is_subject), None)
        stranger = subject and not any(m.facts or m.spells or m.stands_for for m in subject.members)
        near = [m for other in (group, *reversed(before), *after) for m in other.members[:REACH]]
        context = context_of(groups, number)
        leads = group.is_subject or (number == 0 and not any(map(tells, context.own)))
        if leads:
            following = tuple(token.word for token in first_clause(group.after))[:WINDOW]
            context = Context(following, (), following)
        else:
            context = context._replace(between=())
        if number == 0 and after and mention.shape is not Shape.NAME and after[0].members[0].facts:
            # "In 1988 the tower was completed" has the figure's words after the entity.
            words = tuple(token.word for token in first_clause(after[0].after))[:WINDOW]
            fronted = self._weigher.readings(after[0].members[0], mention, Context(words, (), ()), 0)
            if best := max(fronted, key=lambda link: link.score, default=None):
                return replace(best, negated=denies(first_clause(after[0].after)))
        alone = group.is_subject and not any(other.members[0].shape is Shape.NAME for other in after)
        options: list[Link] = []
        for rank, partner in enumerate([*near, *([] if stranger else self._earlier)]):
            if after and partner in after[0].members and not after[0].is_subject:
                tried = self._weigher.readings(mention, partner, context_of(groups, number + 1), rank)
            elif before and partner in before[-1].members and not leads:
                tried = self._weigher.readings(partner, mention, context_of(groups, number), rank)
            else:
                tried = self._weigher.readings(
                    *((mention, partner) if leads else (partner, mention)), context, rank
                )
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
            best, negated=denies(last_clause(group.before)) != (leads and denies(first_clause(group.after)))
        )

    def _by_sort(
        self, sentence: Sentence, number: int, mention: Mention, made: Sequence[Link]
    ) -> Link | None:
        """For a mention that the grammar does not place: a relation that the words around it state, and under
        which the sources give it, to this entity or else to others."""
        groups, english = sentence.groups, self._english
        subjects = [
            m for other in groups[:number][-REACH:] if other.is_subject for m in other.members[:REACH]
        ]
        if mention.stands_for or any(not (m.facts or m.spells or m.stands_for) for m in subjects):
            return None
        group, near = groups[number], groups[max(number - 1, 0) : number + 2]
        close = tuple(
            token.word for token in (*last_clause(group.before), *first_clause(group.after)[:WINDOW])
        )
        wide = tuple(t.word for other in near for t in (*other.before[-WINDOW:], *other.after[:WINDOW]))
        if not english.denying.isdisjoint(wide) or not english.unlike.isdisjoint(wide):
            return None
        around = [
            m for other in groups[max(number - REACH, 0) : number + REACH] for m in other.members[:REACH]
        ]
        options = []
        for rank, entity in enumerate([*around, *self._earlier]):
            for fact in entity.facts if entity.text != mention.text else ():
                found = mention.among(fact)
                said = cue(self._weigher.names(fact), wide if found.fit else close)
                if said.strength < STATED or not any(map(tells, said.words)):
                    continue
                link = Link(entity, mention, fact, found, said, said.strength + found.fit - DISTANCE * rank)
                given = [each.found for each in made[-REACH:] if each.fact.claims.item == fact.claims.item]
                if found.fit >= Fit.IMPLIED:
                    fits = found not in given and not self._is_reversed(link, near)
                else:
                    possible = not (found.fit or given or entity.guessed) and suits(mention, fact)
                    fits = possible and self._weigher.is_familiar(mention, fact)
                options += [link] if fits else []
        return max(options, key=lambda link: link.score, default=None)

    def _is_reversed(self, link: Link, groups: Sequence[Group]) -> bool:
        """Whether the two stand side by side, with words between that make the value the entity."""
        for left, right in pairwise(groups):
            between = [token.word for token in last_clause(right.before)]
            sides = {side(name, between, link.cue) for name in self._weigher.names(link.fact)}
            if link.entity in left.members and link.value in right.members and Side.RIGHT in sides:
                return True
            if link.value in left.members and link.entity in right.members and Side.LEFT in sides:
                return True
        return False

    def _qualified(self, link: Link, sentence: Sentence, number: int, other: Group) -> Link:
        """With what the sentence says of the claim: that it is false, or gives one value of several."""
        groups, english = sentence.groups, self._english
        gap = last_clause(groups[number].before)
        words = {token.word for token in gap}
        negated = denies(gap)
        if not negated and words.isdisjoint(link.cue.words) and "but" not in words and number:
            earlier = last_clause(groups[number - 1].before)
            shares_cue = any(token.word in link.cue.words for token in earlier)
            negated = groups[number - 1] is not other and shares_cue and denies(earlier)
        if other.is_subject or other is groups[0]:
            negated ^= denies(last_clause(other.before, through="that"))
        said = [token.word for token in (*gap, *(last_clause(other.before) if other is groups[0] else ()))]
        indefinite = any(a in ("a", "an") and b in link.cue.words and is_role(b) for a, b in pairwise(said))
        adding = english.adding - ({"also"} if link.value is not groups[number].members[0] else set())
        aliased = "known" in said
        several = (indefinite and link.fact.claims.item.multi_valued) or (
            not adding.isdisjoint(said) and not aliased
        )
        # "A comedy" does not say that it is nothing else.
        whole = Extent.UNSAID if link.value.text.islower() and not link.cue.words else Extent.WHOLE
        return replace(link, negated=negated, extent=Extent.PART if several else whole)


def _is_open(
    link: Link, made: Sequence[Link], context: Context, other: Group, earlier: Sequence[Group]
) -> bool:
    """Whether a reading that the sources contradict is one that the grammar allows."""
    own = any(tells(word) for word in link.cue.words.intersection(context.own))
    if link.stands is Side.RIGHT:
        # An earlier name is the value only if the words point to it, or are its own: "Directed by Berg, ..."
        fronted = other in earlier[:1] and not any(map(tells, context.own)) and bool(link.cue.words)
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
    return link.cue.strength >= SYNONYM and any(map(tells, said)) and not places


def _partners(group: Group, position: int | None, context: Context) -> list[Mention]:
    """All of a list, or the one that "respectively" or "the latter" picks."""
    if "latter" in context.own:
        return group.members[-1:]
    return group.members[position : position + 1] if position is not None and group.is_list else group.members


def _is_like(link: Link, chosen: Sequence[Link], mention: Mention) -> bool:
    """Whether a link makes one of the chosen claims, of another member of the list."""
    relation = link.fact.claims.item.relation
    return any(
        relation == other.fact.claims.item.relation and (link.value is mention) == (other.value is mention)
        for other in chosen
    )
