"""The rough grammar of a text: its sentences, the lists of mentions in each, and what pronouns refer to."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from kgfusion.values.countries import country_named
from kgfusion.values.name_words import GIVEN_NAMES
from kgfusion.values.style import Kind
from kgfusion.values.text import text_key
from kgfusion.values.text import words as words_of
from kgfusion.verification.comparing import Fit
from kgfusion.verification.figures import Shape
from kgfusion.verification.mentions import Mention
from kgfusion.verification.tokens import BREAK, BULLET, Token
from kgfusion.verification.verdicts import Span
from kgfusion.verification.wording import wording

# How many mentions back a pronoun, a surname or a value may look. It keeps the work linear in the text.
REACH = 16

PAUSES = frozenset({",", ";", "—", "–", "(", ")"})
CONJUNCTIONS = frozenset({"and", "but", "while", "whilst", "whereas", "although", "though", "or", "because"})
RELATIVES = frozenset({"which", "who", "whose", "where", "that", "whom"})

_PEOPLE = frozenset({"he", "she", "him", "her", "his"})
_THINGS = frozenset({"it", "its"})
_JOINTS = frozenset({",", "and", "&", "or", "nor", "/", "the", "a", "an", "both", "also", "as", "well"})
_LAST_JOINTS = frozenset({"and", "&", "or", "nor", "well"})

Item = Token | Mention


@dataclass(eq=False)
class Group:
    """A mention, or a list of them, with the tokens between it and its neighbours."""

    members: list[Mention]
    before: list[Token]
    after: list[Token] = field(default_factory=list)
    is_list: bool = False
    """Joined by "and", and not just by commas as a town and its region are."""
    is_subject: bool = False


@dataclass(eq=False)
class Sentence:
    tokens: list[Token]
    """Those outside the mentions."""
    groups: list[Group]
    about: Mention | None = None
    """For an aside in brackets, the mention that it follows."""
    is_question: bool = False

    @property
    def mentions(self) -> list[Mention]:
        return [mention for group in self.groups for mention in group.members]


def sentences(tokens: Sequence[Token], mentions: Sequence[Mention]) -> list[Sentence]:
    """An aside comes after the sentence that holds it."""
    _choose_namesakes(mentions)
    found, seen, subjects = [], list[Mention](), list[Mention]()
    for items, ending in _split(_items(tokens, mentions)):
        main, asides = _without_asides(list(_with_references(items, seen, subjects)))
        main = _without_attributes(main, asides)
        for about, part in [(None, main), *asides]:
            words = [item for item in part if isinstance(item, Token)]
            found.append(Sentence(words, _groups(part), about, ending == "?"))
    return found


def is_person(mention: Mention, around: Sequence[Mention]) -> bool:
    if mention.shape is not Shape.NAME:
        return False
    for fact in (fact for other in around for fact in other.facts):
        if fact.claims.values[0].kind is Kind.PERSON and mention.among(fact).fit >= Fit.IMPLIED:
            return True
    if mention.facts:
        return any(fact.claims.item.relation.startswith(("birth", "nationality")) for fact in mention.facts)
    return next(iter(words_of(mention.text)), "") in GIVEN_NAMES


def _choose_namesakes(mentions: Sequence[Mention]) -> None:
    """Puts first the entity whose values stand nearest to its name, and after it."""
    for number, mention in enumerate(mentions):
        if len(mention.namesakes) > 1:
            near = [(0.4 / n, other) for n, other in enumerate(mentions[:number][:-4:-1], 1)]
            for n, other in enumerate(mentions[number + 1 : number + REACH], 1):
                if other.text == mention.text:
                    break
                near.append((1 / n, other))
            scores = [
                sum(weight for weight, other in near if any(other.among(f).fit >= Fit.IMPLIED for f in facts))
                for facts in mention.namesakes
            ]
            mention.ambiguous = scores.count(max(scores)) > 1
            mention.namesakes = [mention.namesakes[scores.index(max(scores))]]


def _items(tokens: Sequence[Token], mentions: Sequence[Mention]) -> list[Item]:
    items: list[Item] = []
    done = 0
    for mention in mentions:
        items += [*tokens[done : mention.first], mention]
        done = mention.last + 1
    return [*items, *tokens[done:]]


def _word(item: Item | None) -> str:
    return item.word if isinstance(item, Token) else ""


def _split(items: Sequence[Item]) -> Iterator[tuple[list[Item], str]]:
    """Bullets that hold only a mention go on with the line that leads up to them, as a list."""
    lines: list[tuple[list[Item], str]] = [([], "")]
    for number, item in enumerate(items):
        following = items[number + 1] if number + 1 < len(items) else None
        wrapped = isinstance(following, Token) and following.word.isalpha() and not following.capital
        if _word(item) in (".", "!", "?") or (_word(item) == BREAK and not wrapped):
            if lines[-1][0]:
                lines[-1] = lines[-1][0], _word(item)
                lines.append(([], ""))
        elif _word(item) != BREAK:
            lines[-1][0].append(item)
    joined: list[tuple[list[Item], str]] = []
    listing = False
    for line, ending in lines:
        if listing and line and _word(line[0]) == BULLET and len(_without_asides(line[1:])[0]) == 1:
            lead, bullet = joined[-1][0], line[0]
            assert isinstance(bullet, Token)
            lead += line[1:] if _word(lead[-1]) == ":" else [bullet._replace(word="and"), *line[1:]]
        elif line:
            joined.append(([item for item in line if _word(item) != BULLET], ending))
            listing = _word(line[-1]) == ":"
    yield from joined


def _with_references(items: list[Item], seen: list[Mention], subjects: list[Mention]) -> Iterator[Item]:
    """Pronouns and shortened names become mentions of what they refer to. Adds to `seen` and `subjects`."""
    has_subject = False
    for number, item in enumerate(items):
        referent = None
        if isinstance(item, Mention):
            referent = _fuller(item, seen[-REACH:])
            span = item.span
        else:
            span = Span(item.start, item.end)
            empty = item.word == "it" and "that" in map(_word, items[number + 1 : number + 5])
            if (item.word in _PEOPLE or item.word in _THINGS) and not empty:
                referent = _antecedent(item.word, seen[-REACH:], subjects[-2:])
            elif _is_definite(items, number):
                referent = next((m for m in reversed(seen[-REACH:]) if _is_a(m, item.word, seen)), None)
        if referent:
            word, item = _word(item), replace(referent, span=span, stands_for=referent.stands_for or referent)
            yield item
            if word in ("his", "its"):
                yield Token("'s", span.end, span.end, capital=False, opening=False, quoted=False)
        else:
            yield item
        if isinstance(item, Mention) and item.shape is Shape.NAME:
            seen.append(item)
            following = [_word(each) for each in items[number + 1 : number + 3]]
            leads = number == 0 or item.facts or any(map(wording().is_verb, following[:1]))
            if leads and not has_subject:
                subjects.append(item)
                has_subject = True


def _is_definite(items: Sequence[Item], number: int) -> bool:
    """Whether a noun refers back, as in "the leader of that country is"."""
    words = [_word(item) for item in items[max(number - 2, 0) : number + 2]]
    ends = words[3:] in (["is"], ["was"], ["."], [])
    return words[:2] in (["of", "the"], ["of", "that"], ["of", "this"]) and ends


def _is_a(mention: Mention, noun: str, seen: Sequence[Mention]) -> bool:
    """Whether the mention is a known entity that the noun fits."""
    if noun == "country":
        return bool(mention.facts and country_named(text_key(mention.text)))
    facts = (fact for other in seen[-REACH:] for fact in other.facts if fact.claims.item.relation == noun)
    return bool(mention.facts) and any(mention.among(fact).fit >= Fit.IMPLIED for fact in facts)


def _fuller(mention: Mention, seen: Sequence[Mention]) -> Mention | None:
    words = words_of(mention.text)
    if mention.shape is not Shape.NAME or mention.spells:
        return None
    for other in reversed(seen):
        full = words_of(other.text)
        surname = full[-len(words) :] == words and is_person(other, seen)
        if len(full) > len(words) and (
            surname or (full[: len(words)] == words and other.facts and not mention.facts)
        ):
            return other
    return None


def _antecedent(pronoun: str, seen: Sequence[Mention], subjects: Sequence[Mention]) -> Mention | None:
    latest = list(reversed(subjects))
    if pronoun in _PEOPLE:
        people = (m for m in (*latest[:1], *reversed(seen)) if is_person(m, seen))
        return next(people, None) or next((m for m in (*latest[:1], *reversed(seen)) if not m.facts), None)
    things = (*latest[:1], *(mention for mention in reversed(seen) if mention.facts))
    return next((mention for mention in things if not is_person(mention, seen)), None)


def _without_asides(items: Sequence[Item]) -> tuple[list[Item], list[tuple[Mention, list[Item]]]]:
    main: list[Item] = []
    asides: list[tuple[Mention, list[Item]]] = []
    inside = False
    for item in items:
        if inside:
            inside = _word(item) != ")"
            asides[-1][1].extend([item] if inside else [])
        elif _word(item) == "(" and main and isinstance(main[-1], Mention):
            asides.append((main[-1], []))
            inside = True
        else:
            main.append(item)
    return main, asides


def _without_attributes(items: list[Item], asides: list[tuple[Mention, list[Item]]]) -> list[Item]:
    """In "the 1998 film Harbor Lights", the year is an aside on the film, and no verb's object."""
    english, kept = wording(), list[Item]()
    for item in items:
        at = len(kept)
        while isinstance(item, Mention) and item.shape is Shape.NAME:
            end = at
            while at and (
                english.is_kind(word := _word(kept[at - 1])) or word in ("'s", ",", "called", "titled")
            ):
                at -= 1
            nouns = [word for word in map(_word, kept[at:end]) if english.is_kind(word)]
            owned = at < end and _word(kept[at]) == "'s"
            attribute = kept[at - 1] if at and nouns and _word(kept[at]) != "," else None
            if not isinstance(attribute, Mention) or not item.facts:
                break
            if attribute.stands_for or (owned and any(map(english.is_relational, nouns[-1:]))):
                break
            start = at - 1
            while start > 1 and _word(kept[start - 1]) == "and" and _is_plain_value(kept[start - 2]):
                start -= 2
            asides.append((item, [*kept[start:at], *(each for each in kept[at:end] if _word(each) in nouns)]))
            del kept[start : at + owned]
            at = start
        kept.append(item)
    return kept


def _is_plain_value(item: Item) -> bool:
    return isinstance(item, Mention) and item.text.islower()


def _groups(items: Sequence[Item]) -> list[Group]:
    single: list[Group] = []
    gap: list[Token] = []
    for item in items:
        if isinstance(item, Token):
            gap.append(item)
        else:
            single.append(Group([item], gap, gap := []))
    groups: list[Group] = []
    for group in single:
        if groups and _continues(groups[-1], group, is_first=len(groups) == 1):
            last = groups[-1]
            last.members += group.members
            last.after = group.after
            last.is_list |= any(token.word in _LAST_JOINTS for token in group.before)
        else:
            groups.append(group)
    for number, group in enumerate(groups):
        opens = _opens_clause(group.before, is_first=number == 0)
        named = number == 0 or group.members[0].shape is Shape.NAME
        group.is_subject = named and opens and _has_predicate(group.after)
    return groups


def _continues(group: Group, following: Group, *, is_first: bool) -> bool:
    joints = {token.word for token in following.before}
    one, other = group.members[-1], following.members[0]
    if not joints or not joints <= _JOINTS or joints.isdisjoint(_LAST_JOINTS | {",", "/"}):
        return False
    if one.shape is not other.shape or (other.stands_for and not one.stands_for):
        return False
    if joints.isdisjoint(_LAST_JOINTS) and (group.is_list or not joints.isdisjoint({"a", "an", "the"})):
        return False
    if (is_first and _opens_clause(group.before, is_first=True)) or other.shape is not Shape.NAME:
        return True
    # In "by A, and B was..." a new clause begins.
    after = [token.word for token in following.after]
    new_clause = after and (wording().is_verb(after[0]) or after[0] in ("'s", "also"))
    fronted = is_first and bool(other.facts) and not one.facts and joints == {","}
    return not (new_clause or fronted)


def _opens_clause(before: Sequence[Token], *, is_first: bool) -> bool:
    """Whether nothing but an article or a description stands between the start of a clause and a mention."""
    english = wording()
    for token in reversed(before):
        if token.word in PAUSES | CONJUNCTIONS | {"that", "where", "think", "believe", "neither"}:
            return True
        if (
            token.word in english.prepositions
            or token.word in (":", "'s", "a", "an")
            or english.is_verb(token.word)
        ):
            return False
    return is_first


def _has_predicate(after: Sequence[Token]) -> bool:
    english = wording()
    for token in after:
        if token.word in CONJUNCTIONS or token.word in english.prepositions:
            return False
        if token.word == "'s" or english.is_verb(token.word):
            return True
    return False
