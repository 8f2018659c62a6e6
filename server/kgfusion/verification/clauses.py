"""The words of a sentence that bear on one mention."""

from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from kgfusion.verification.cues import is_role
from kgfusion.verification.sentences import CONJUNCTIONS, PAUSES, REACH, RELATIVES, Group
from kgfusion.verification.tokens import Token
from kgfusion.verification.wording import wording

# Words on either side of a mention that may state its relation.
WINDOW = 12


class Context(NamedTuple):
    """The words that say what a group of mentions is."""

    own: tuple[str, ...]
    inherited: tuple[str, ...]
    """Those of an earlier mention, for one with none of its own: "born in Kent on 4 May"."""

    between: tuple[str, ...]
    """Those that stand between it and what it is said of."""


def context_of(groups: Sequence[Group], number: int) -> Context:
    english, group = wording(), groups[number]

    def words(at: int) -> tuple[str, ...]:
        return tuple(token.word for token in last_clause(groups[at].before))

    # What follows counts up to the next predicate: "320 pages", "as his advisor".
    after = [token.word for token in first_clause(group.after)]
    if number + 1 < len(groups) and len(after) == len(group.after):
        after = list(
            takewhile(
                lambda w: w not in english.prepositions and (w.endswith("s") or not english.is_verb(w)), after
            )
        )
        after = after if english.auxiliaries.isdisjoint(after) and "'s" not in after else []
    own = words(number) + tuple([] if group.is_subject else after[:WINDOW])
    inherited: tuple[str, ...] = ()
    for at in reversed(range(max(number - REACH, 0), number)):
        if (
            any(map(tells, own + inherited))
            or not RELATIVES.isdisjoint(own + inherited)
            or (groups[at + 1].is_subject and at > 0)
        ):
            break
        inherited = words(at) + inherited
    return Context(own, inherited[-WINDOW:], own if after[:1] == ["'s"] else words(number))


def tells(word: str) -> bool:
    english = wording()
    return word.isalpha() and not english.is_light(word) and word not in english.denying


def denies(tokens: Sequence[Token]) -> bool:
    words = [token.word for token in tokens]
    pairs = zip(words, [*words[1:], ""], strict=False)
    return sum(word in wording().denying and after not in ("only", "just") for word, after in pairs) % 2 == 1


def first_clause(tokens: Sequence[Token]) -> list[Token]:
    return list(takewhile(lambda token: token.word not in PAUSES | CONJUNCTIONS | RELATIVES, tokens))


def last_clause(tokens: Sequence[Token], through: str = "") -> list[Token]:
    """From the last pause or conjunction on. An "and" between two verbs or roles is none."""
    english = wording()
    for number in reversed(range(len(tokens))):
        word = tokens[number].word
        previous = tokens[number - 1].word if number else ""
        joins = word == "and" and previous and (english.is_verb(previous) or is_role(previous))
        ends = word in CONJUNCTIONS or (word in PAUSES and number < len(tokens) - 1)
        if (ends and not joins) or (word in RELATIVES and word != through):
            return list(tokens[number:][-WINDOW:])
    return list(tokens[-WINDOW:])
