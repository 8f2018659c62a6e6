"""The words of a text that may state a fact, and that no claim accounts for."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from kgfusion.matching.names import SMALL_WORDS
from kgfusion.matching.relation_keys import singular
from kgfusion.values.text import words as words_of
from kgfusion.verification.cues import STATED, cue, is_role
from kgfusion.verification.figures import NUMBER_WORDS, Shape
from kgfusion.verification.mentions import Mention
from kgfusion.verification.readings import Link, Weigher
from kgfusion.verification.sentences import CONJUNCTIONS, PAUSES, REACH, RELATIVES, Sentence, sentences
from kgfusion.verification.tokens import Token, tokenize
from kgfusion.verification.verdicts import Span
from kgfusion.verification.wording import wording

# Small talk may have this many words that are not its usual ones.
STRAY_WORDS = 1
# Words of one sentence that are searched for its relations. Real sentences are shorter.
WORDS_READ = 128

_NEW_PHRASE = frozenset({"with", "without", "for", "plus", "including", "excluding", "on", "at", "after"})
# In a relation's name or a value, these show a rate.
_RATES = (
    "/",
    "per ",
    "rate",
    "speed",
    "velocity",
    "density",
    "salary",
    "revenue",
    "income",
    "annual",
    "daily",
)


def unclaimed(text: str, claimed: Sequence[Span], skipped: Sequence[Span]) -> list[Span]:
    """The factual spans outside the given ones, for claims that a model has extracted."""
    tokens = tokenize(text, [*claimed, *skipped])
    found = sentences(tokenize(text, skipped), [])
    left = {token.start for token in tokens if token.is_word and not wording().is_light(token.word)}
    return merged(
        text,
        [
            Span(token.start, token.end)
            for sentence in found
            if not sentence.is_question and not _is_small_talk(sentence)
            for token in sentence.tokens
            if token.start in left
        ],
    )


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
    stray = 0 if any(mention.stands_for for mention in sentence.mentions) else STRAY_WORDS
    return not third and len(topical) <= stray and any(token.word in english.chat for token in words)


def left_over(
    sentence: Sentence, links: Sequence[Link], linked: Sequence[Link], weigher: Weigher
) -> list[Span]:
    """`links` are the sentence's own claims, and `linked` those of the sentences around it too."""
    if not links and _is_small_talk(sentence):
        return []
    ends = {mention.span for link in linked for mention in (link.entity, link.value)}
    spelt = [set(words_of(name)) for link in linked for name in _spellings(link)]
    spelt += [set(link.fact.claims.item.relation.split()) for link in links]
    spans = [
        mention.span
        for mention in sentence.mentions
        if mention.span not in ends and (links or not mention.facts) and not _repeats(mention, spelt)
    ]
    if not links and sum(bool(group.members[0].facts) for group in sentence.groups) > 1:
        spans.append(Span(sentence.mentions[0].span.start, sentence.mentions[-1].span.end))
    explained = set(map(wording().root, _cue_words(sentence, links, linked, weigher).union(*spelt)))
    for phrase, before, after in _phrases(sentence):
        left = _telling(phrase, explained, alone=not (before or after))
        # The words that lead to a claim's mention have been weighed, and nouns that trail a figure are its
        # unit. Not so with a role: one who "sued the director of" a film did not direct it.
        leads = after and after.span in ends and not _names_role(phrase, {before, after}, links, weigher)
        counted = before and before.span in ends and before.shape is not Shape.NAME
        counted = counted and not any(wording().is_verb(token.word) for token in phrase[:2])
        weighed = phrase if leads else _unit(phrase, before, links, weigher) if counted else []
        if leads and after:
            weighed = [token for token in weighed if not _is_added(token, phrase, after, links)]
        left = [t for t in left if t not in weighed or _qualifies_kind(t, phrase) or _is_denial(t, phrase)]
        left = [t for t in left if not any(weigher.restates(link, t.word) for link in links[:REACH])]
        spans += [Span(left[0].start, left[-1].end)] if left else []
        # With no value after it, "is available" is a claim of its own.
        spans += [Span(t.start, t.end) for t in phrase if t.word == "available" and not after]
        if counted:
            spans += _rate(phrase, before, links)
            # A kind of thing says nothing by itself, but it does as what a figure counts.
            spans += [
                Span(t.start, t.end) for t in phrase[:1] if t not in weighed and wording().is_kind(t.word)
            ]
    return spans if links else spans + _said_of_pronoun(sentence)


def _unit(
    phrase: Sequence[Token], figure: Mention | None, links: Sequence[Link], weigher: Weigher
) -> list[Token]:
    """The nouns that trail a figure, unless they count something else than its relation does."""
    nouns = list(takewhile(lambda token: token.word not in _NEW_PHRASE, phrase))
    own = [link for link in links[:WORDS_READ] if link.value is figure]
    counts = not own or any(
        link.cue.words or link.value.shape is not Shape.AMOUNT or weigher.may_count(link, t.word)
        for link in own
        for t in nouns
    )
    return nouns if counts else []


def _rate(phrase: Sequence[Token], figure: Mention | None, links: Sequence[Link]) -> list[Span]:
    """ "$499 a month" is not the price $499, unless the sources speak of a rate or of a time."""
    words = [token.word for token in phrase[:2]]
    if len(words) < 2 or words[0] not in ("per", "every", "each", "a", "/"):
        return []
    own = [link for link in links[:WORDS_READ] if link.value is figure and figure.shape is Shape.AMOUNT]
    said = " ".join(text for link in own for text in (link.fact.claims.item.relation, *_spellings(link)))
    is_rate = any(mark in said.lower() for mark in (words[1], *_RATES))
    return [] if is_rate or not own else [Span(phrase[0].start, phrase[1].end)]


def _is_added(token: Token, phrase: Sequence[Token], mention: Mention, links: Sequence[Link]) -> bool:
    """Whether a word that leads up to a mention adds to its claim, as in "the waterproof Aero X2"."""
    if all(link.value is not mention for link in links):
        return token is phrase[-1] and phrase[0].word == "the" and bool(links)
    stated = any(link.value is mention and link.cue.strength >= STATED for link in links)
    at = phrase.index(token)
    return stated and (token.word.endswith("ly") or any(t.word == "for" for t in phrase[max(at - 1, 0) : at]))


def _repeats(mention: Mention, spelt: Sequence[set[str]]) -> bool:
    said = set(words_of(mention.text))
    plain = {singular(word) for word in said - SMALL_WORDS} or said
    return bool(mention.stands_for) or any(said <= words or plain <= words for words in spelt)


def _cue_words(
    sentence: Sentence, links: Sequence[Link], linked: Sequence[Link], weigher: Weigher
) -> set[str]:
    """The words that the claims account for. A role is accounted for only by a claim of the same sentence."""
    english, found = wording(), set[str]()
    said = tuple(token.word for token in sentence.tokens if token.is_word)[:WORDS_READ]
    for link in links:
        found.update(link.cue.words, cue(weigher.names(link.fact), said).words, english.adding, ["if"])
        found.update(english.denying if link.negated else ())
    for names in {weigher.names(link.fact) for link in linked if links}:
        found.update(() if is_role(names[0]) else cue(names, said).words)
    return found


def _telling(phrase: Sequence[Token], explained: set[str], *, alone: bool) -> list[Token]:
    """The words that say something more. "Sure," and "I am not certain" do not."""
    english = wording()
    personal = alone and any(token.word == "i" for token in phrase)
    return [
        token
        for token in phrase
        if token.is_word and not english.is_light(token.word) and english.root(token.word) not in explained
        if not ((token.opening or personal) and token.word in english.chat)
        if not (personal and token.word in english.denying)
    ]


def _said_of_pronoun(sentence: Sentence) -> list[Span]:
    """Words that are light beside a claim can make one by themselves: "It is based on a true story"."""
    english = wording()
    words = [token for token in sentence.tokens if token.is_word and token.word not in english.grammar]
    about = any(group.is_subject and group.members[0].stands_for for group in sentence.groups)
    more = any(not english.is_kind(token.word) and token.word not in english.chat for token in words)
    return [Span(words[0].start, words[-1].end)] if about and more else []


def _names_role(
    phrase: Sequence[Token], pair: set[Mention | None], links: Sequence[Link], weigher: Weigher
) -> bool:
    """Whether the words between two mentions name the role that ties them."""
    return any(
        {link.entity, link.value} == pair
        and (link.pointed or any(token.word == "of" for token in phrase[-1:]))
        and is_role(weigher.names(link.fact)[0])
        for link in links[:WORDS_READ]
    )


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


def merged(text: str, spans: Sequence[Span]) -> list[Span]:
    """Joins the spans that have only a few small words between them."""
    joined: list[Span] = []
    for span in sorted(spans):
        between = text[joined[-1].end : span.start].split(" ") if joined else ["."]
        if all(not word or wording().is_light(word) for word in between):
            joined[-1] = Span(joined[-1].start, max(joined[-1].end, span.end))
        else:
            joined.append(span)
    return joined
