"""How strongly some words of a sentence state a relation, and which way round."""

from collections.abc import Sequence
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kgfusion.encoding.encoder import Encoder
from kgfusion.matching.relation_keys import key_parts
from kgfusion.matching.relation_names import SAME_RELATION, Encode, lexical_score
from kgfusion.matching.thesaurus import thesaurus
from kgfusion.values.text import words as words_of
from kgfusion.verification.wording import wording

# The grades of a cue: the relation's own words, a synonym, and a word that goes with it.
OWN, SYNONYM, USUAL = 1.0, 0.9, 0.7
# From this strength up, the words state the relation. Half of a name's words are enough.
STATED = 0.35
# Words in the longest phrase that is looked up in the thesaurus.
_LONGEST_PHRASE = 3
_TO_BE = frozenset({"is", "was", "are", "were", "be", "been", "being"})
_ROLES = ("er", "or", "ist", "architect", "ceo", "coach")
_SYMMETRIC = frozenset({"spouse", "partner", "sibling", "associated", "related", "border", "neighbour"})


class Cue(NamedTuple):
    strength: float
    words: frozenset[str]
    """Those that gave it."""


class Side(Enum):
    """Where the entity stands, the value being on the other side of the words."""

    LEFT = auto()
    RIGHT = auto()


@lru_cache(maxsize=1 << 16)
def cue(names: tuple[str, ...], words: tuple[str, ...]) -> Cue:
    """`names` are the names of one relation."""
    found = [_cue(name, words) for name in names]
    return Cue(max(each.strength for each in found), frozenset[str]().union(*(each.words for each in found)))


def relatedness(encoder: Encoder, name: str, word: str) -> float:
    return float(np.dot(_vector(encoder.encode, " ".join(_name_words(name))), _vector(encoder.encode, word)))


def is_role(name: str) -> bool:
    """Whether the relation says who did it, as "director" does."""
    last = key_parts(name)[-1][-1]
    return last.endswith(_ROLES) and last not in wording().no_roles


def side(name: str, between: Sequence[str], said: Cue) -> Side | None:
    """Going by the words between two things, which of them has the relation. None if they do not show it."""
    english, own = wording(), _name_words(name)
    at = [n for n, word in enumerate(between) if word in said.words and word not in english.grammar]
    if not at or not _SYMMETRIC.isdisjoint(own):
        return None
    word, after, before = between[at[-1]], between[at[-1] + 1 :], between[: at[0]]
    is_own = english.root(word) in map(english.root, own)
    joined = not _TO_BE.isdisjoint(before)
    if english.root(word) == "report" and "to" in after:
        return Side.LEFT
    if "'s" in before or "whose" in before:
        # "Ida Berg is Low Tide's director" has its words after the entity.
        return Side.RIGHT if joined and before[0] != "'s" and "whose" not in before else Side.LEFT
    if not english.is_verb(word):
        # "Is the capital of", but not "is in the state of".
        equated = joined and english.prepositions.isdisjoint(set(before) - {"of"})
        named = is_role(word) or said.strength >= SYNONYM
        if after and after[0] in ("of", "for") and equated and (is_own or (is_role(name) and named)):
            return Side.LEFT if "of" in words_of(name.replace("Of", " of"))[1:][-2:] else Side.RIGHT
        return None
    # "Followed by" and "successor" point the same way, but "after" and "before" might not.
    if (is_own or is_role(name) or said.strength >= SYNONYM) and "by" in after:
        return Side.LEFT
    active = not joined and english.prepositions.isdisjoint(after)
    return Side.RIGHT if active and is_role(name) else None


@lru_cache(maxsize=1 << 14)
def _vector(encode: Encode, text: str) -> NDArray[np.float32]:
    """Encoded alone, as a batch would alter it."""
    vector: NDArray[np.float32] = encode([text])[0]
    return vector


def _name_words(name: str) -> tuple[str, ...]:
    return tuple(word for part in key_parts(name) for word in part)


@lru_cache(maxsize=1 << 12)
def _grades(name: str) -> list[dict[str, float]]:
    """For each telling word of a name, the roots that stand for it."""
    english, own = wording(), _name_words(name)
    telling = [word for word in own if word not in english.heads] or list(own)
    roots = set(map(english.root, own))
    grades = []
    for word in telling:
        meanings = {english.root(w) for reading in thesaurus().readings((word,)) for w in reading[:1]}
        usual = (
            cues
            for key, cues in english.cues.items()
            if (english.root(word) in key and key <= roots) or (len(key) == 1 and key <= meanings)
        )
        grades.append(dict.fromkeys(set[str]().union(*usual), USUAL) | {english.root(word): OWN})
    return grades


def _cue(name: str, words: tuple[str, ...]) -> Cue:
    english, grades = wording(), _grades(name)
    roots = [english.root(word) for word in words]
    used = {word for word, root in zip(words, roots, strict=True) if any(root in grade for grade in grades)}
    strength = sum(max((grade.get(root, 0.0) for root in roots), default=0.0) for grade in grades) / len(
        grades
    )
    for start, word in enumerate(words):
        for end in range(start + 1, min(start + _LONGEST_PHRASE, len(words)) + 1):
            phrase = words[start:end]
            if word in english.grammar or (len(phrase) == 1 and word in english.heads):
                break
            if (
                all(each.isalpha() for each in phrase)
                and lexical_score(" ".join(phrase), name) >= SAME_RELATION
            ):
                strength = max(strength, SYNONYM)
                used.update(phrase)
    return Cue(strength, frozenset(used))
