"""Checks a text claim by claim, and says which of its words were left unchecked."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from kgfusion.values.text import words as words_of
from kgfusion.verification.cues import cue
from kgfusion.verification.figures import Shape
from kgfusion.verification.judging import Judge, Stated
from kgfusion.verification.linking import Link, Linker
from kgfusion.verification.mentions import MentionFinder
from kgfusion.verification.sentences import CONJUNCTIONS, PAUSES, RELATIVES, Sentence, sentences
from kgfusion.verification.tokens import Token, tokenize
from kgfusion.verification.verdicts import Checked, Span, Triple
from kgfusion.verification.wording import wording


def check_prose(judge: Judge, text: str, skipped: Sequence[Span]) -> tuple[list[Checked], list[Span]]:
    """The claims outside the `skipped` spans, and the spans that may state a fact but gave no claim."""
    tokens = tokenize(text, skipped)
    linker, unchecked = Linker(judge.graph), list[Span]()
    found = sentences(tokens, MentionFinder(judge.graph, text, tokens).mentions())
    read = [(sentence, _asserted(sentence, linker.links(sentence))) for sentence in found]
    links = [link for _, some in read for link in some]
    linked = {id(m.stands_for or m) for link in links for m in (link.entity, link.value)}
    linked |= {id(m) for link in links for m in (link.entity, link.value)}
    for sentence, some in read:
        if not sentence.is_question:
            unchecked += _left_over(sentence, some, linked, linker)
    return _judged(judge, [(s, link) for s, some in read for link in some]), _merged(text, unchecked)


def unclaimed(text: str, claimed: Sequence[Span], skipped: Sequence[Span]) -> list[Span]:
    """The factual spans outside the given ones, for claims that a model has extracted."""
    tokens = tokenize(text, [*claimed, *skipped])
    found = sentences(tokenize(text, skipped), [])
    left = {token.start for token in tokens if token.is_word and not wording().is_light(token.word)}
    return _merged(
        text,
        [
            Span(token.start, token.end)
            for sentence in found
            if not sentence.is_question and not _is_small_talk(sentence)
            for token in sentence.tokens
            if token.start in left
        ],
    )


def _asserted(sentence: Sentence, links: list[Link]) -> list[Link]:
    """Without what is only asked, supposed or bounded, and without a choice of values."""
    english = wording()
    if sentence.is_question or any(token.word in english.doubting for token in sentence.tokens):
        return []
    bounded = {
        id(mention)
        for group in sentence.groups
        for mention in group.members
        if mention.shape is not Shape.NAME and any(t.word in english.comparing for t in group.before[-1:])
    }
    choices = {
        id(mention)
        for group in sentence.groups
        for mention in group.members
        if any(
            token.word == "or" and group.members[0].span.end <= token.start < group.members[-1].span.start
            for token in (sentence.tokens if group.is_list else ())
        )
    }
    return [
        link
        for link in links
        if id(link.value) not in bounded and (link.negated or id(link.value) not in choices)
    ]


def _judged(judge: Judge, links: Sequence[tuple[Sentence, Link]]) -> list[Checked]:
    by_fact, extents = defaultdict(list), {}
    for sentence, link in links:
        extents[id(link)] = _extent(sentence, link)
        by_fact[link.fact.entity.anchor, link.fact.claims.item.relation].append(link)
    checked = []
    for (_, key), some in by_fact.items():
        relation = judge.graph.vocabulary.by_key[key].name
        stated = [
            Stated(Triple(link.entity.text, relation, link.value.text, link.negated), link.found, link.extent)
            for link in some
        ]
        for link, claim in zip(some, judge.judge(some[0].fact, stated), strict=True):
            checked.append(
                replace(
                    claim, ambiguous=link.entity.ambiguous, span=extents[id(link)], value_span=link.value.span
                )
            )
    return checked


def _extent(sentence: Sentence, link: Link) -> Span:
    """The sentence's own words for the claim: the value, the entity and what states the relation."""
    own = [*sentence.mentions, sentence.about]
    spans = [mention.span for mention in (link.entity, link.value) if mention in own]
    cues = [Span(token.start, token.end) for token in sentence.tokens if token.word in link.cue.words]
    spans += sorted(cues, key=lambda span: abs(span.start - link.value.span.start))[:1]
    return Span(min(span.start for span in spans), max(span.end for span in spans))


def _is_small_talk(sentence: Sentence) -> bool:
    english = wording()
    if any(not mention.stands_for and not mention.facts for mention in sentence.mentions):
        return False
    words = [token for token in sentence.tokens if token.is_word]
    if any(
        token.word[0].isdigit() or (token.capital and not token.opening and token.word != "i")
        for token in words
    ):
        return False
    # "I think it won a prize" is not small talk, for all its "I".
    third = any(token.word in ("it", "he", "she", "they") for token in words[:4]) or any(
        group.is_subject for group in sentence.groups
    )
    return not third and any(token.word in english.chat for token in words)


def _left_over(sentence: Sentence, links: Sequence[Link], linked: set[int], linker: Linker) -> Iterator[Span]:
    if not links and _is_small_talk(sentence):
        return
    english = wording()
    for mention in sentence.mentions:
        if id(mention) not in linked and not mention.stands_for and (links or not mention.facts):
            yield mention.span
    said = tuple(token.word for token in sentence.tokens if token.is_word)
    explained = {word for link in links for word in link.cue.words}
    for link in links:
        explained.update(cue(linker.names(link.fact), said[:64]).words, words_of(link.entity.text))
        explained.update(words_of(link.fact.claims.values[link.found.value].text))
        explained.update(english.denying if link.negated else (), english.adding)
    values = [m.span for link in links for m in (link.value, link.entity)]
    for phrase in _phrases(sentence):
        start, end = phrase[0].start, phrase[-1].end
        claims = any(start - 4 <= span.end and span.start <= end + 4 for span in values)
        left = [t for t in phrase if t.is_word and not english.is_light(t.word) and t.word not in explained]
        left = [token for token in left if not (token.opening and token.word in english.chat)]
        if claims:
            left = [
                token for token in left if _qualifies_kind(token, phrase) or token.word in english.denying
            ]
        if left:
            yield Span(left[0].start, left[-1].end)


def _phrases(sentence: Sentence) -> Iterator[list[Token]]:
    """The stretches of words that no mention, pause or conjunction interrupts."""
    starts = {group.after[0].start for group in sentence.groups if group.after}
    phrase: list[Token] = []
    for token in sentence.tokens:
        divides = token.word in PAUSES | CONJUNCTIONS | RELATIVES
        if phrase and (divides or token.start in starts):
            yield phrase
            phrase = []
        if not divides:
            phrase.append(token)
    if phrase:
        yield phrase


def _qualifies_kind(token: Token, phrase: Sequence[Token]) -> bool:
    """Whether the word is the "horror" of "a horror film"."""
    english = wording()
    for following in phrase[phrase.index(token) + 1 :][:3]:
        if following.word in english.grammar or english.is_kind(following.word):
            return english.is_kind(following.word)
    return False


def _merged(text: str, spans: Sequence[Span]) -> list[Span]:
    """Joins the spans that have only a few small words between them."""
    merged: list[Span] = []
    for span in sorted(spans):
        between = text[merged[-1].end : span.start].split(" ") if merged else ["."]
        if all(not word or wording().is_light(word) for word in between):
            merged[-1] = Span(merged[-1].start, max(merged[-1].end, span.end))
        else:
            merged.append(span)
    return merged
