"""Which of a sentence's readings the writer asserts of the thing itself, as it is now."""

from collections.abc import Sequence
from itertools import pairwise, takewhile

from kgfusion.values.countries import country_named
from kgfusion.values.text import text_key
from kgfusion.values.text import words as words_of
from kgfusion.verification.bounds import limits
from kgfusion.verification.clauses import first_clause, last_clause, tells
from kgfusion.verification.figures import Shape
from kgfusion.verification.mentions import Mention
from kgfusion.verification.readings import Link, is_country, suits
from kgfusion.verification.sentences import Group, Sentence
from kgfusion.verification.tokens import Token
from kgfusion.verification.wording import wording

_TIMES = (Shape.YEAR, Shape.DATE)
_DIFFERENCES = frozenset({"more", "less", "fewer", "off", "extra"})


def asserted(sentence: Sentence, links: list[Link]) -> list[Link]:
    """The rest is left unchecked: the sources neither bear it out nor contradict it."""
    if sentence.is_question or _is_supposed(sentence.tokens) or not links:
        return []
    explained = {word for link in links for word in link.cue.words}
    groups = {mention: group for group in sentence.groups for mention in group.members}
    first = sentence.groups[0]
    # In "the English translation of Low Tide" the first mention only describes.
    describes = all(_is_noun(word) or word == "of" for word in _words(first.after))
    heads = sentence.groups[: 2 if describes and not first.members[0].facts else 1]
    others = [mention for group in heads if _means_another(group, explained) for mention in group.members]
    foreign = not sentence.about and _has_other_subject(first, explained)
    choices = {
        mention for group in sentence.groups if _is_choice(group, sentence) for mention in group.members
    }
    parts = {group.members[-1] for pair in pairwise(sentence.groups) if _counts_part(*pair) for group in pair}
    values = {link.value for link in links}
    # "2,000 employees in Germany" are not all of them.
    placed = {
        count.members[-1]
        for count, place in pairwise(sentence.groups)
        if count.members[-1].shape is Shape.AMOUNT and _words(count.after[1:]) == ["in"]
        if place.members[0] not in values and not place.members[0].facts
    }
    times = (link for link in links if link.value.shape in _TIMES)
    dates = {link.value for link in times if suits(link.value, link.fact, strictly=True)}
    dated = any(
        mention.shape is Shape.YEAR and mention not in dates and _words(group.before[-1:]) == ["in"]
        for mention, group in groups.items()
    )
    return [
        link
        for link in links
        if link.entity not in others and link.value not in parts
        if link.entity in groups or not foreign
        if link.negated or link.value not in choices
        # The sources may give the figure for another year.
        if link.agrees or not dated or link.value.shape is Shape.NAME or link.value in dates
        if not (_is_other_event(link, groups, explained) or _is_place_for_language(link, groups))
        if link.agrees or link.value not in placed
        if _says_something(link, groups)
        if link.value not in groups
        or not _is_qualified(link, groups[link.value], groups.get(link.entity), explained)
    ]


def _words(tokens: Sequence[Token]) -> list[str]:
    return [token.word for token in tokens]


def _is_supposed(tokens: Sequence[Token]) -> bool:
    """ "If I remember" only hedges, and "you said" reports."""
    return any(
        (word in wording().doubting and after not in ("i", "memory", "you"))
        or (word == "you" and after in ("said", "wrote"))
        for word, after in pairwise([*_words(tokens), ""])
    )


def _is_choice(group: Group, sentence: Sentence) -> bool:
    start, end = group.members[0].span.end, group.members[-1].span.start
    return group.is_list and any(t.word == "or" and start <= t.start < end for t in sentence.tokens)


def _counts_part(count: Group, bound: Group) -> bool:
    """ "5,000 residents over 90" are not all of them."""
    amounts = count.members[-1].shape is bound.members[0].shape is Shape.AMOUNT
    one_noun = len(count.after) == 1 and tells(count.after[0].word)
    return amounts and one_noun and bool(limits(bound.members[0].text))


def _means_another(group: Group, explained: set[str]) -> bool:
    """Whether the words are about something of the entity's: "the sequel to Low Tide", "its charger"."""
    english = wording()
    before, after = _words(group.before[-4:]), _words(group.after[:3])
    before = before[:-1] if before[-1:] == ["the"] else before
    nouns = before[-2:-1] if before[-1:] in (["of"], ["to"], ["for"]) else []
    relations = {word for fact in group.members[0].facts for word in fact.claims.item.relation.split()}
    if after[::2] == ["'s", "'s"]:
        return True
    if after[:1] == ["'s"] and not english.auxiliaries.isdisjoint(after[2:]):
        nouns += after[1:2]
    elif after[:1] == ["'s"] and any(english.is_verb(word) or word.endswith("s") for word in after[2:]):
        nouns, relations = nouns + after[1:2], set()
    elif not nouns and after[1:] and english.is_verb(after[1]) and _is_noun(after[0]):
        nouns += after[:1]
    elif before[-1:] == ["for"] and before[-3:-2] in (["a"], ["an"]):
        return True
    return any(not english.is_light(noun) and noun not in explained | relations for noun in nouns)


def _is_other_event(link: Link, groups: dict[Mention, Group], explained: set[str]) -> bool:
    """Whether the verb has an object of its own, as in "opened a factory in 2010", or tells of an event and
    not of a total, as in "interviewed 40 employees"."""
    english = wording()
    later = max(link.entity, link.value, key=lambda mention: mention.span)
    words = _words(last_clause(groups[later].before)) if later in groups else []
    words = [word for word in words if word not in ("a", "an", "the", "its", "their")]
    foreign = {word for word in words if tells(word)} - explained
    if link.agrees:
        return bool(foreign) and not link.cue.words and words[0] == "has" and words[-1] == "in"
    if link.cue.words.isdisjoint(words):
        past = any(english.is_verb(word) and not word.endswith("s") for word in foreign)
        return link.value.shape is Shape.AMOUNT and past and english.auxiliaries.isdisjoint(words)
    return any(
        verb in link.cue.words and english.is_verb(verb) and word in foreign and not word.endswith("ly")
        for verb, word in pairwise(words)
    )


def _is_place_for_language(link: Link, groups: dict[Mention, Group]) -> bool:
    """Neither "published in Norway" nor "written in Oslo" gives a language."""
    text = link.value.text
    if "language" not in link.fact.claims.item.relation or link.value not in groups:
        return False
    placed = _words(groups[link.value].before[-1:]) == ["in"]
    return placed and bool(country_named(text_key(text)) or not (link.agrees or is_country(text)))


def _is_noun(word: str) -> bool:
    return tells(word) and not (word in wording().chat or wording().is_verb(word) or word.endswith("ly"))


def _has_other_subject(group: Group, explained: set[str]) -> bool:
    """ "Shipping costs $15" is not about the product of the sentence before."""
    words = _words(group.before)
    subject = list(takewhile(lambda word: not wording().is_verb(word), words))
    return len(subject) < len(words) and any(_is_noun(word) and word not in explained for word in subject)


def _says_something(link: Link, groups: dict[Mention, Group]) -> bool:
    """A pronoun alone does not state again what an earlier sentence did."""
    written = any(end in groups and not end.stands_for for end in (link.entity, link.value))
    return written or all(end in groups for end in (link.entity, link.value))


def _is_qualified(link: Link, group: Group, of_entity: Group | None, explained: set[str]) -> bool:
    """Whether the words make the value a past or future one, a difference, or one of another relation."""
    english, fact = wording(), link.fact
    before, after = _words(last_clause(group.before)), _words(first_clause(group.after))
    # "The former mayor of Vellmark" has the relation's words before the entity.
    leading = _words(last_clause(of_entity.before)) if of_entity and of_entity is not group else []
    before = [*([] if link.cue.words.isdisjoint(leading) else leading), *before]
    spelt = {*explained, *fact.claims.item.relation.split()}
    spelt.update(word for value in fact.claims.values for word in words_of(value.text))
    said = {*before, *(f"{one}_{other}" for one, other in pairwise(before))} - spelt
    unlike = any(a in english.unlike and a in said and b in link.cue.words for a, b in pairwise(before))
    opposed = said if link.value.shape is Shape.NAME else said.intersection(before)  # "Runs for 2 hours".
    if unlike or not opposed.isdisjoint(english.opposing):
        return True
    timeless = link.value.shape in _TIMES or (link.agrees and len(fact.fused.accepted) > 1)
    habit = "used_to" in said and not any(
        w in english.auxiliaries or english.is_kind(w) for w in before[: before.index("used")]
    )
    if (
        not timeless
        and (habit or not said.isdisjoint(english.shifting))
        and spelt.isdisjoint(english.shifting)
    ):
        return True
    if "only" in said and "not" not in said and len(fact.fused.accepted) > len(group.members):
        return link.agrees
    if link.value.shape is Shape.NAME:
        return False
    compared = after[1:2] == ["than"] or not _DIFFERENCES.isdisjoint(after[:1]) or before[-1:] == ["by"]
    return compared or not english.comparing.isdisjoint(before[-1:])
