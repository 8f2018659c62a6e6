"""Checks a text claim by claim, and says which of its words were left unchecked."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from kgfusion.verification.asserting import asserted
from kgfusion.verification.coverage import left_over, merged
from kgfusion.verification.judging import Judge, Stated
from kgfusion.verification.kinds import wrong_kinds
from kgfusion.verification.linking import Linker
from kgfusion.verification.mentions import MentionFinder
from kgfusion.verification.readings import Link, Weigher
from kgfusion.verification.sentences import Sentence, sentences
from kgfusion.verification.tokens import tokenize
from kgfusion.verification.verdicts import Checked, Span, Triple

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
    read = []
    for sentence in found:
        kept = asserted(sentence, links := linker.links(sentence))
        read.append((sentence, kept))
        if len(kept) < len(links) and not sentence.is_question:
            left = set(sentence.mentions) - {end for link in kept for end in (link.entity, link.value)}
            unchecked += [
                link.value.span for link in links if link.value in left and not link.value.stands_for
            ]
    for number, (sentence, links) in enumerate(read):
        if not sentence.is_question:
            around = [
                link for _, some in read[max(number - AROUND, 0) : number + AROUND + 1] for link in some
            ]
            unchecked += left_over(sentence, links, around, weigher) + wrong_kinds(judge.graph, sentence)
    return _judged(judge, [(s, link) for s, some in read for link in some]), merged(text, unchecked)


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
