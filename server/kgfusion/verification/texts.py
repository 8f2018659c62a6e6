"""Checks a text claim by claim, and says which of its words were left unchecked."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from kgfusion.verification.coverage import left_over, merged
from kgfusion.verification.figures import Shape
from kgfusion.verification.judging import Judge, Stated
from kgfusion.verification.linking import Linker
from kgfusion.verification.mentions import MentionFinder
from kgfusion.verification.readings import Link, Weigher
from kgfusion.verification.sentences import Group, Sentence, sentences
from kgfusion.verification.tokens import Token, tokenize
from kgfusion.verification.verdicts import Checked, Span, Triple
from kgfusion.verification.wording import wording

# Sentences on either side whose claims may account for a mention.
AROUND = 4

_SPACES = str.maketrans("\xa0\u2009\u202f", "   ")


def check_prose(judge: Judge, text: str, skipped: Sequence[Span]) -> tuple[list[Checked], list[Span]]:
    """The claims outside the `skipped` spans, and the spans that may state a fact but gave no claim."""
    text = text.translate(_SPACES)
    tokens = tokenize(text, skipped)
    weigher, unchecked = Weigher(judge.graph), list[Span]()
    linker = Linker(weigher)
    found = sentences(tokens, MentionFinder(judge.graph, text, tokens).mentions())
    read = [(sentence, _asserted(sentence, linker.links(sentence))) for sentence in found]
    for number, (sentence, links) in enumerate(read):
        if not sentence.is_question:
            around = [
                link for _, some in read[max(number - AROUND, 0) : number + AROUND + 1] for link in some
            ]
            unchecked += left_over(sentence, links, around, weigher)
    return _judged(judge, [(s, link) for s, some in read for link in some]), merged(text, unchecked)


def _asserted(sentence: Sentence, links: list[Link]) -> list[Link]:
    """Without what is only asked, supposed or bounded, and without a choice of values."""
    english = wording()
    if sentence.is_question or _is_supposed(sentence.tokens):
        return []
    explained = {word for link in links for word in link.cue.words}
    others = {
        id(mention)
        for group in sentence.groups
        if group is sentence.groups[0] and _means_another(group, explained)
        for mention in group.members
    }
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
        if id(link.value) not in bounded
        and id(link.entity) not in others
        and (link.negated or id(link.value) not in choices)
    ]


def _is_supposed(tokens: Sequence[Token]) -> bool:
    """ "If I remember" only hedges."""
    words = [token.word for token in tokens]
    pairs = zip(words, [*words[1:], ""], strict=False)
    return any(word in wording().doubting and after not in ("i", "memory", "you") for word, after in pairs)


def _means_another(group: Group, explained: set[str]) -> bool:
    """Whether the words are about something of the entity's, as "the sequel to Low Tide" is."""
    before, after = [token.word for token in group.before[-2:]], [token.word for token in group.after[:3]]
    nouns = before[:1] if before[1:] in (["of"], ["to"]) else []
    nouns += after[1:2] if after[:1] == ["'s"] and not wording().auxiliaries.isdisjoint(after[2:]) else []
    relations = {word for fact in group.members[0].facts for word in fact.claims.item.relation.split()}
    return any(not wording().is_light(noun) and noun not in explained | relations for noun in nouns)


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
