"""Finds what a text mentions: entities that the sources know, their values, other names, and figures."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from kgfusion.matching.names import parse, run_together
from kgfusion.matching.relation_keys import singular
from kgfusion.query.explanation import MAX_NAMESAKES
from kgfusion.query.graph import Fact, FusedGraph
from kgfusion.values.style import Kind
from kgfusion.values.text import text_key
from kgfusion.verification.comparing import Fit, country_of
from kgfusion.verification.figures import Shape, figures
from kgfusion.verification.judging import Found, closest
from kgfusion.verification.spelling import (
    ends_in_kind,
    is_fuller,
    is_lower,
    is_marked,
    is_ordinary,
    spellings,
)
from kgfusion.verification.tokens import BREAK, BULLET, Token
from kgfusion.verification.verdicts import Span
from kgfusion.verification.wording import wording

# Tokens in the longest name or value that is looked for, and in the longest of other entities' values.
LONGEST_NAME, LONGEST_FAMILIAR = 20, 3
# Names such as "Albany, Oregon" that are tried for a bare "Albany".
QUALIFIED_NAMES = 4

# A full stop after a longer word ends the sentence, even if a name would run on.
ABBREVIATED = 5

# More capitalised words than this are a name, however ordinary each is.
LONGEST_TITLE = 2

_WITHIN_NAMES = frozenset(
    {"of", "the", "de", "del", "della", "di", "da", "van", "von", "der", "la", "-", "&"}
)

Facts = list[Fact]
"""Those of one entity."""


@dataclass(eq=False)
class Mention:
    first: int
    last: int
    """Token numbers, both included."""
    span: Span
    text: str
    shape: Shape = Shape.NAME
    namesakes: list[Facts] = field(default_factory=list)
    """The entities that it may name, the likeliest first."""
    spells: frozenset[str] = frozenset()
    """The values of which it is a shorter spelling."""
    guessed: bool = False
    """The entity's name has a qualifier that the text does not give, so another may be meant."""
    ambiguous: bool = False
    stands_for: "Mention | None" = None
    """What a pronoun or a surname refers to."""

    @property
    def facts(self) -> Facts:
        return self.namesakes[0] if self.namesakes else []

    def among(self, fact: Fact) -> Found:
        found = closest(fact, self.text)
        if found.fit < Fit.IMPLIED and self.spells:
            spelt = (v for v, value in enumerate(fact.claims.values) if value.text in self.spells)
            return next((Found(Fit.IMPLIED, value) for value in spelt), found)
        return found


class _Stretch(NamedTuple):
    first: int
    last: int


class MentionFinder:
    def __init__(self, graph: FusedGraph, text: str, tokens: Sequence[Token]) -> None:
        self._graph, self._text, self._tokens = graph, text, tokens
        self._entities: dict[str, list[Facts]] = {}
        self._stored_as: dict[str, str] = {}
        self._hints: dict[str, tuple[str, ...]] = {}
        self._values: dict[str, set[str]] = defaultdict(set)
        self._relation_words = {word for key in graph.vocabulary.by_key for word in key.split()}
        self._keys = dict(self._keyed_stretches())
        self._uncased = not any(token.capital and not token.opening for token in tokens) and text.islower()

    def mentions(self) -> list[Mention]:
        """In the order of the text. Values are sought once the entities are known, and may be entities."""
        named = self._named()
        self._fetch([mention.text for mention in self._longest(named)])
        self._qualify(
            first := self._with_other_names(self._longest([*named, *self._known(), *self._figures()]))
        )
        found = self._longest([*named, *self._known(), *self._figures()])
        found = self._with_other_names(self._longest([*found, *self._familiar(found)]))
        guessed = {mention.text for mention in first if mention.guessed}
        self._fetch([m.text for m in found if m.shape is Shape.NAME and (not m.text.islower() or m in named)])
        for mention in found:
            mention.namesakes = self._entities.get(mention.text, []) if mention.shape is Shape.NAME else []
            mention.guessed = mention.text in guessed
            mention.spells = frozenset(
                self._values.get(self._keys.get(_Stretch(mention.first, mention.last), ""), ())
            )
        return found

    def _keyed_stretches(self) -> Iterator[tuple[_Stretch, str]]:
        tokens = self._tokens
        keys = [parse(self._text[t.start : t.end]).key if t.is_word or t.word == "&" else "" for t in tokens]
        for number in range(1, len(keys)):
            if keys[number] == "i" and keys[number - 1] in ("volume", "part"):
                keys[number] = "1"
        for first in range(len(tokens)):
            key = ""
            for last in range(first, min(first + LONGEST_NAME, len(tokens))) if keys[first] else ():
                if tokens[last].word == BREAK or (
                    tokens[last].word == "." and len(keys[last - 1]) > ABBREVIATED
                ):
                    break
                if part := "s" if tokens[last].word == "'s" else keys[last]:
                    key = run_together((key, part)) if key else part
                    yield _Stretch(first, last), key

    def _mention(self, first: int, last: int) -> Mention:
        start, end = self._tokens[first].start, self._tokens[last].end
        written = self._text[start:end]
        if written.count("(") > written.count(")") and self._text[end : end + 1] == ")":
            last, end = last + 1, end + 1
        elif written.count(")") > written.count("(") and self._text[start - 1 : start] == "(":
            first, start = first - 1, start - 1
        return Mention(first, last, Span(start, end), self._text[start:end].replace("*", ""))

    def _named(self) -> list[Mention]:
        """Stretches that spell a stored name. Titles are made of ordinary words, so capitals count."""
        tokens, english = self._tokens, wording()
        possible = {
            stretch: key
            for stretch, key in self._keys.items()
            if self._could_be_name(stretch) or stretch.last - stretch.first in (1, 2)
        }
        stored = defaultdict(list)
        for _, name in self._graph.reader.names_with_keys(set(possible.values())):
            parsed = parse(name)
            for key in (parsed.key, run_together(parsed.words), run_together(parsed.head)):
                stored[key].append(name)
        found = []
        for stretch, key in possible.items():
            words = tokens[stretch.first : stretch.last + 1] if key in stored else ()
            if not words or (all(english.is_light(t.word) for t in words) and not is_marked(words)):
                continue
            lower = is_lower(words[0]) or (is_lower(words[-1]) and not ends_in_kind(words))
            sentence_case = all(name == name.capitalize() and " " in name for name in stored[key])
            if not lower or sentence_case or self._uncased or words[0].quoted:
                found.append(mention := self._mention(*stretch))
                if len(set(stored[key])) == 1:
                    self._stored_as[mention.text] = (
                        stored[key][0] if parse(stored[key][0]).key == key else mention.text
                    )
        return [mention for mention in found if self._is_whole(mention) and not self._is_date(mention)]

    def _could_be_name(self, stretch: _Stretch) -> bool:
        first = self._tokens[stretch.first]
        if stretch.first == stretch.last and first.opening and not first.quoted:
            following = self._tokens[stretch.last + 1 : stretch.last + 2]
            is_subject = any(token.word in wording().auxiliaries or token.word == "(" for token in following)
            return not is_ordinary(first.word) or (is_subject and first.word not in wording().chat)
        return (
            first.capital
            or first.quoted
            or self._uncased
            or not first.word.isascii()
            or first.word[0].isdigit()
        )

    def _is_date(self, mention: Mention) -> bool:
        """A film may be named "1984", but only quotation marks or a sentence's start make that likely."""
        token = self._tokens[mention.first]
        whole = any(span == (0, len(mention.text)) for span, _, _ in figures(mention.text))
        return whole and not (token.quoted or token.opening)

    def _is_whole(self, mention: Mention) -> bool:
        """Whether it is not just a part of a longer name, as "Harbor Lights" is of "Harbor Lights II"."""
        tokens, first, last = self._tokens, mention.first, mention.last
        if not (tokens[first].capital or tokens[last].capital):
            return True
        before = first - 1
        while before > 0 and first - before < 3 and tokens[before].word in ("of", "the"):
            before -= 1
        joined = before == first - 1 or tokens[before + 1].word == "of"
        if before >= 0 and joined and self._continues(before) and not tokens[first].quoted:
            return False
        if last + 1 == len(tokens) or self._text[tokens[last].end : tokens[last + 1].start] != " ":
            return True
        sequel = len(tokens[last + 1].word) == 1 and tokens[last + 1].word.isdigit()
        return not (self._continues(last + 1) or sequel)

    def _continues(self, number: int) -> bool:
        token = self._tokens[number]
        return token.capital and not (
            is_ordinary(token.word) if token.opening else self._is_title(token.word)
        )

    def _is_title(self, word: str) -> bool:
        """Whether a capitalised word is a kind of thing or a relation, and so no part of a name."""
        english = wording()
        return singular(word) in self._relation_words or word in english.grammar or english.is_kind(word)

    def _fetch(self, names: Sequence[str]) -> None:
        new = [name for name in dict.fromkeys(names) if name not in self._entities]
        for name, resolution in zip(
            new, self._graph.resolve([self._stored_as.get(name, name) for name in new]), strict=True
        ):
            self._hints[name] = resolution.hints
            self._entities[name] = self._graph.all_facts(resolution.entities[:MAX_NAMESAKES])
            for fact in (fact for facts in self._entities[name] for fact in facts):
                roots = {wording().root(word) for word in fact.claims.item.relation.split()}

                for value in fact.claims.values:
                    if value.kind not in (Kind.NUMBER, Kind.TIME, Kind.BOOLEAN):
                        for spelling in spellings(value.text, roots, person=value.kind is Kind.PERSON):
                            self._values[parse(spelling).key].add(value.text)

    def _qualify(self, mentions: Sequence[Mention]) -> None:
        """Takes "Albany" for "Albany, Oregon", and a person's name for the same with a middle name."""
        self._fetch([mention.text for mention in mentions if mention.shape is Shape.NAME])
        said = set(self._keys.values())
        for mention in mentions:
            if mention.shape is not Shape.NAME or self._entities[mention.text]:
                continue
            start = f"{mention.text},"
            names = [
                n for n in self._graph.reader.names_around(start, QUALIFIED_NAMES) if n.startswith(start)
            ]
            placed = [name for name in names if parse(name.rpartition(",")[2]).key in said]
            if not names:
                names = placed = [name for name in self._hints[mention.text] if is_fuller(name, mention.text)]
            if len(placed or names) == 1:
                self._fetch(placed or names)
                self._entities[mention.text], mention.guessed = (
                    self._entities[(placed or names)[0]],
                    not placed,
                )

    def _known(self) -> list[Mention]:
        english = wording()
        found = (
            self._mention(first, last)
            for (first, last), key in self._keys.items()
            if key in self._values
            and not key.isdecimal()
            and not all(
                token.word in english.grammar and not is_marked([token])
                for token in self._tokens[first : last + 1]
            )
        )
        return [mention for mention in found if self._is_whole(mention)]

    def _familiar(self, found: Sequence[Mention]) -> Iterator[Mention]:
        """Values that other entities have, which no capitals would show: the "comedy" of "is a comedy"."""
        english, vocabulary = wording(), self._graph.vocabulary
        facts = (fact for namesakes in self._entities.values() for facts in namesakes for fact in facts)
        keys = {fact.claims.item.relation for fact in facts if fact.claims.values[0].kind is Kind.TEXT}
        fields = [id for key in keys for id in vocabulary.by_key[key].fields]
        taken = {number for mention in found for number in range(mention.first, mention.last + 1)}
        is_value = cache(lambda key: bool(self._graph.lookups.records_with_values(fields, [key], 1)))
        for first, last in self._keys if fields else ():
            words = self._tokens[first : last + 1] if last - first < LONGEST_FAMILIAR else ()
            if not words or not is_lower(words[-1]) or not taken.isdisjoint(range(first, last + 1)):
                continue
            if any(t.word in english.grammar for t in (words[0], words[-1])) or all(
                english.is_light(t.word) or self._is_title(t.word) or t.word in english.chat for t in words
            ):
                continue
            if is_value(text_key((mention := self._mention(first, last)).text)):
                yield mention

    def _figures(self) -> Iterator[Mention]:
        starts = [token.start for token in self._tokens]
        for span, shape, plain in figures(self._text):
            first, after = bisect_left(starts, span.start), bisect_left(starts, span.end)
            if (
                first < after
                and self._tokens[first].start == span.start
                and self._tokens[first].word != BULLET
            ):
                yield Mention(first, after - 1, span, plain, shape)

    def _longest(self, mentions: Sequence[Mention]) -> list[Mention]:
        taken: set[int] = set()
        kept = []
        for mention in sorted(mentions, key=lambda m: m.span.start - m.span.end):
            if taken.isdisjoint(covered := range(mention.first, mention.last + 1)):
                taken.update(covered)
                kept.append(mention)
        return sorted(kept, key=lambda mention: mention.first)

    def _with_other_names(self, mentions: list[Mention]) -> list[Mention]:
        """Adds the runs of capitalised words that are left."""
        tokens = self._tokens
        taken = {number for mention in mentions for number in range(mention.first, mention.last + 1)}
        runs: list[list[int]] = []
        for number, token in enumerate(tokens):
            foreign = (
                token.is_word and token.word[0].lower() == token.word[0].upper() and token.word.isalpha()
            )
            if number in taken or not (token.capital or foreign) or token.word in ("i", "ai"):
                continue
            between = range(runs[-1][-1] + 1, number) if runs else range(3)
            if len(between) < 3 and all(tokens[n].word in _WITHIN_NAMES and n not in taken for n in between):
                runs[-1].append(number)
            elif not (token.opening and is_ordinary(token.word, tokens[number + 1 : number + 2])):
                runs.append([number])
        names = [
            self._mention(run[0], run[-1])
            for run in runs
            if len(run) > LONGEST_TITLE
            or not all(self._is_title(tokens[number].word) for number in run)
            or country_of(text_key(self._mention(run[0], run[-1]).text))
        ]
        return self._longest([*mentions, *map(self._with_number, names)])

    def _with_number(self, name: Mention) -> Mention:
        """In "the Nimbus 7 costs", the figure is part of the name."""
        words = [token.word for token in self._tokens[name.last + 1 : name.last + 3]]
        numbered = len(words) == 2 and words[0].isdecimal() and wording().is_verb(words[1])
        return self._mention(name.first, name.last + 1) if numbered else name
