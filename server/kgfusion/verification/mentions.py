"""Finds what a text mentions: the entities that the sources know, their values, and other names and figures."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from kgfusion.matching.names import parse, run_together
from kgfusion.matching.thesaurus import thesaurus
from kgfusion.query.explanation import MAX_NAMESAKES
from kgfusion.query.graph import Fact, FusedGraph
from kgfusion.values.style import Kind
from kgfusion.values.text import text_key
from kgfusion.verification.comparing import Fit, country_of, unbracketed
from kgfusion.verification.figures import Shape, figures
from kgfusion.verification.judging import Found, closest
from kgfusion.verification.tokens import BREAK, Token
from kgfusion.verification.verdicts import Span
from kgfusion.verification.wording import wording

# Tokens in the longest name or value that is looked for.
LONGEST_NAME = 20
# Names such as "Albany, Oregon" that are tried for a bare "Albany".
QUALIFIED_NAMES = 4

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
        self._values: dict[str, set[str]] = defaultdict(set)
        self._relation_roots: set[str] = set()
        self._keys = dict(self._keyed_stretches())
        self._uncased = not any(token.capital and not token.opening for token in tokens) and text.islower()

    def mentions(self) -> list[Mention]:
        """In the order of the text. Values are looked for once the entities are known, and may be entities too."""
        named = self._named()
        self._fetch([mention.text for mention in self._longest(named)])
        self._qualify(
            first := self._with_other_names(self._longest([*named, *self._known(), *self._figures()]))
        )
        found = self._with_other_names(self._longest([*named, *self._known(), *self._figures()]))
        guessed = {mention.text for mention in first if mention.guessed}
        self._fetch([mention.text for mention in found if mention.shape is Shape.NAME])
        for mention in found:
            mention.namesakes = self._entities.get(mention.text, []) if mention.shape is Shape.NAME else []
            mention.guessed = mention.text in guessed
            mention.spells = frozenset(
                self._values.get(self._keys.get(_Stretch(mention.first, mention.last), ""), ())
            )
        return found

    def _keyed_stretches(self) -> Iterator[tuple[_Stretch, str]]:
        tokens = self._tokens
        keys = [parse(token.word).key if token.is_word or token.word == "&" else "" for token in tokens]
        for first in range(len(tokens)):
            key = ""
            for last in range(first, min(first + LONGEST_NAME, len(tokens))) if keys[first] else ():
                if tokens[last].word == BREAK:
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
        """Stretches that spell a stored name. A title's words are also ordinary ones, so capitals must agree."""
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
            if not words or (all(english.is_light(t.word) for t in words) and not _is_marked(words)):
                continue
            lower = any(t.is_word and t.word.isalpha() and not t.capital for t in (words[0], words[-1]))
            sentence_case = all(name == name.capitalize() and " " in name for name in stored[key])
            if not lower or sentence_case or self._uncased or words[0].quoted:
                found.append(self._mention(*stretch))
        return [mention for mention in found if self._is_whole(mention) and not self._is_date(mention)]

    def _could_be_name(self, stretch: _Stretch) -> bool:
        first = self._tokens[stretch.first]
        if stretch.first == stretch.last and first.opening and not first.quoted:
            return not _is_ordinary(first.word)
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
            _is_ordinary(token.word) if token.opening else self._is_title(token.word)
        )

    def _is_title(self, word: str) -> bool:
        """Whether a capitalised word is a kind of thing or a relation, and so no part of a name."""
        english = wording()
        return english.root(word) in self._relation_roots or word in english.grammar or english.is_kind(word)

    def _fetch(self, names: Sequence[str]) -> None:
        new = [name for name in dict.fromkeys(names) if name not in self._entities]
        for name, resolution in zip(new, self._graph.resolve(new), strict=True):
            self._entities[name] = self._graph.all_facts(resolution.entities[:MAX_NAMESAKES])
            for fact in (fact for facts in self._entities[name] for fact in facts):
                roots = {wording().root(word) for word in fact.claims.item.relation.split()}
                self._relation_roots |= roots
                for value in fact.claims.values:
                    if value.kind not in (Kind.NUMBER, Kind.TIME, Kind.BOOLEAN):
                        for spelling in _spellings(value.text, roots, person=value.kind is Kind.PERSON):
                            self._values[parse(spelling).key].add(value.text)

    def _qualify(self, mentions: Sequence[Mention]) -> None:
        """Takes "Albany" for "Albany, Oregon", unless the text goes on to another region."""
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
                token.word in english.grammar and not _is_marked([token])
                for token in self._tokens[first : last + 1]
            )
        )
        return [mention for mention in found if self._is_whole(mention)]

    def _figures(self) -> Iterator[Mention]:
        starts = [token.start for token in self._tokens]
        for span, shape, plain in figures(self._text):
            first, after = bisect_left(starts, span.start), bisect_left(starts, span.end)
            if first < after and self._tokens[first].start == span.start:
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
            if number in taken or not (token.capital or foreign) or token.word in ("i", "i'm"):
                continue
            between = range(runs[-1][-1] + 1, number) if runs else range(3)
            if len(between) < 3 and all(tokens[n].word in _WITHIN_NAMES and n not in taken for n in between):
                runs[-1].append(number)
            elif not (token.opening and _is_ordinary(token.word, tokens[number + 1 : number + 2])):
                runs.append([number])
        names = [
            self._mention(run[0], run[-1])
            for run in runs
            if not all(self._is_title(tokens[number].word) for number in run)
            or country_of(text_key(self._mention(run[0], run[-1]).text))
        ]
        return sorted([*mentions, *names], key=lambda mention: mention.first)


def _is_marked(words: Sequence[Token]) -> bool:
    """Whether ordinary words are set off as a name."""
    return any(token.capital and (token.quoted or not token.opening) and token.word != "i" for token in words)


def _is_ordinary(word: str, following: Sequence[Token] = ()) -> bool:
    """Whether a sentence's first word would have no capital elsewhere."""
    english = wording()
    if word in english.grammar or word in english.chat or word in english.denying or word in english.doubting:
        return True
    if following and following[0].capital:
        return False
    listed = english.is_light(word) or english.is_relational(word) or word in thesaurus().known
    return listed or (len(word) > 6 and word.endswith(("ed", "ly")))


def _spellings(value: str, relation_roots: set[str], *, person: bool) -> Iterator[str]:
    """The value, and what a writer may shorten it to: "English" for the language "English language"."""
    yield value
    yield (bare := unbracketed(value))
    yield bare.removeprefix("The ")
    if not person:
        parts = bare.split(",")
        yield from (",".join(parts[:count]) for count in range(1, len(parts)))
        *most, last = bare.split(" ")
        if most and last.islower() and (wording().root(last) in relation_roots or wording().is_kind(last)):
            yield " ".join(most)
    if len(halves := bare.split(" and ")) == 2 and all(" " in half for half in halves):
        yield from halves
