"""Checks a text claim by claim, and says which of its words were left unchecked."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from kgfusion.matching.names import SMALL_WORDS
from kgfusion.matching.relation_keys import singular
from kgfusion.values.text import words as words_of
from kgfusion.verification.cues import cue, is_role
from kgfusion.verification.figures import NUMBER_WORDS, Shape
from kgfusion.verification.judging import Judge, Stated
from kgfusion.verification.linking import Linker
from kgfusion.verification.mentions import Mention, MentionFinder
from kgfusion.verification.readings import Link, Weigher
from kgfusion.verification.sentences import CONJUNCTIONS, PAUSES, REACH, RELATIVES, Group, Sentence, sentences
from kgfusion.verification.tokens import Token, tokenize
from kgfusion.verification.verdicts import Checked, Span, Triple
from kgfusion.verification.wording import wording

# Sentences on either side whose claims may account for a mention.
AROUND = 4
# Small talk may have this many words that are not its usual ones.
STRAY_WORDS = 1
# Words of one sentence that are searched for its relations. Real sentences are shorter.
WORDS_READ = 128


def check_prose(judge: Judge, text: str, skipped: Sequence[Span]) -> tuple[list[Checked], list[Span]]:
    """The claims outside the `skipped` spans, and the spans that may state a fact but gave no claim."""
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
            unchecked += _left_over(sentence, links, around, weigher)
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


def _is_small_talk(sentence: Sentence) -> bool:
    english = wording()
    counts = (
        {str(number) for number in NUMBER_WORDS.values()}
        if sentence.tokens[-1:] and sentence.tokens[-1].word == ":"
        else ()
    )
    if any(not (m.stands_for or m.facts or m.text in counts) for m in sentence.mentions):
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
    topical = [token for token in words if not (english.is_light(token.word) or token.word in english.chat)]
    return not third and len(topical) <= STRAY_WORDS and any(token.word in english.chat for token in words)


def _left_over(
    sentence: Sentence, links: Sequence[Link], linked: Sequence[Link], weigher: Weigher
) -> Iterator[Span]:
    """`links` are the sentence's own claims, and `linked` those of the sentences around it too."""
    if not links and _is_small_talk(sentence):
        return
    english = wording()
    ends = {mention.span for link in linked for mention in (link.entity, link.value)}
    spelt = [set(words_of(name)) for link in linked for name in _spellings(link)]
    spelt += [set(link.fact.claims.item.relation.split()) for link in links]
    for mention in sentence.mentions:
        said = set(words_of(mention.text))
        plain = {singular(word) for word in said - SMALL_WORDS}
        repeats = (
            mention.stands_for
            or (mention.facts and not links)
            or any(said <= words or (plain and plain <= words) for words in spelt)
        )
        if mention.span not in ends and not repeats:
            yield mention.span
    explained = set[str]().union(*spelt, english.adding | {"if"} if links else ())
    said_words = tuple(token.word for token in sentence.tokens if token.is_word)[:WORDS_READ]
    for link in linked if links else ():
        explained.update(
            cue(weigher.names(link.fact), said_words).words
            if not is_role(weigher.names(link.fact)[0])
            else ()
        )
    for link in links:
        explained.update(link.cue.words, cue(weigher.names(link.fact), said_words).words)
        explained.update(english.denying if link.negated else ())
    roots = set(map(english.root, explained))
    for phrase, before, after in _phrases(sentence):
        left = [
            t
            for t in phrase
            if t.is_word and not english.is_light(t.word) and english.root(t.word) not in roots
        ]
        left = [token for token in left if not (token.opening and token.word in english.chat)]
        # The words that lead to a claim's mention have been weighed, and nouns that trail it are its unit.
        trails = before and before.span in ends and not any(english.is_verb(t.word) for t in phrase[:2])
        if (after and after.span in ends) or (trails and before and before.shape is not Shape.NAME):
            left = [token for token in left if _qualifies_kind(token, phrase) or _is_denial(token, phrase)]
        left = [
            token for token in left if not any(weigher.restates(link, token.word) for link in links[:REACH])
        ]
        if left:
            yield Span(left[0].start, left[-1].end)


def _spellings(link: Link) -> tuple[str, ...]:
    known = link.fact.claims.values[link.found.value].text if link.agrees else ""
    return link.fact.entity.members[0].name, link.entity.text, link.value.text, known


def _is_denial(token: Token, phrase: Sequence[Token]) -> bool:
    following = phrase[phrase.index(token) + 1 :][:1]
    return token.word in (*wording().denying, "no") and not any(t.word in ("only", "just") for t in following)


def _phrases(sentence: Sentence) -> Iterator[tuple[list[Token], Mention | None, Mention | None]]:
    """The stretches of words that nothing interrupts, each with the mentions that it touches."""
    groups = sentence.groups
    gaps = [
        (group.before, groups[n - 1].members[-1] if n else None, group.members[0])
        for n, group in enumerate(groups)
    ]
    last = (groups[-1].after, groups[-1].members[-1], None) if groups else (sentence.tokens, None, None)
    for tokens, before, after in (*gaps, last):
        phrases: list[list[Token]] = [[]]
        for number, token in enumerate(tokens):
            if token.word not in PAUSES | CONJUNCTIONS | RELATIVES:
                phrases[-1].append(token)
            elif number < len(tokens) - 1:
                phrases.append([])
        for number, phrase in enumerate(phrases, 1):
            yield phrase, before if number == 1 else None, after if number == len(phrases) else None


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
