"""One person's name, and whether two spellings can be the same person's."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from kgfusion.values.name_words import GIVEN_NAMES, PARTICLES, SHORT_FORMS

_SHORTEST_TYPO = 5  # One letter is all that tells shorter names apart: Ida and Ina, Berg and Borg.
_SHORTEST_DOUBLE_TYPO = 10  # Words this long are seldom two edits from another name.
_SHORTEST_PREFIX = 3  # Tim for Timothy, but not Jo for John.
_ENDINGS = "aeiouy"  # A changed last vowel makes another name: Mario, Maria; Ivanov, Ivanova.
_SOUND_ALIKE = frozenset({"ck", "cs", "fv", "ij", "iy", "jy", "kq", "sz", "uv", "vw"})  # In transliteration.
_PET_FORM = re.compile(r"(\w{2,3}([bdmn]))\2(?:ie|y)")


class Name(NamedTuple):
    """Folded `words`, given names first where a comma showed the order, and "jr" or the like."""

    words: tuple[str, ...]
    generation: str = ""

    @property
    def spelled(self) -> tuple[str, ...]:
        """The words that are neither initials nor particles, sorted."""
        return _spelled(self.words)

    @property
    def key(self) -> str:
        """The same in any word order and, where two words are spelled out, with or without initials."""
        spelled = self.spelled
        return " ".join(spelled if len(spelled) > 1 else sorted(self.words))

    @property
    def full_key(self) -> str:
        return " ".join((*sorted(self.words), self.generation)).rstrip()


def is_spelled(word: str) -> bool:
    """Whether a word is more than an initial or a particle."""
    return not _is_initial(word) and word not in PARTICLES


def remnants(name: Name) -> list[str]:
    """What is left of Alexander or Andrea when a careless export splits a list at every "and"."""
    pieces = (piece for word in name.words if "and" in word for piece in word.split("and"))
    return [piece for piece in pieces if len(piece) > 1]


@lru_cache(maxsize=1 << 15)
def same_person(a: Name, b: Name) -> bool:
    """Whether the names share a word, and one says nothing that the other contradicts, in any order."""
    if a.generation and b.generation and a.generation != b.generation:
        return False
    if "".join(a.words) == "".join(b.words):
        return True
    if any(len(x.words) == 1 and x.words[0] in remnants(y) for x, y in ((a, b), (b, a))):
        return True
    if _initials_differ(a, b):
        return False
    left, right = list(a.words), list(b.words)
    if not _pair_off(left, right, lambda x, y: x == y and not _is_initial(x)):
        return False
    if "".join(left) == "".join(right):
        return True
    _pair_off(left, right, _is_variant)
    _pair_off(left, right, str.__eq__)
    shortened_left = _pair_off(left, right, _abbreviates)
    shortened_right = _pair_off(right, left, _abbreviates)
    if left and right:
        return False
    # The S of "Michael S. Jones" is not the Smith of "Michael Smith".
    return not any(map(is_spelled, left if shortened_left else right if shortened_right else ()))


def repeats(a: Name, b: Name) -> bool:
    """For names that may be one person's: whether they are so even when one list has both."""
    ours, theirs = set(a.spelled), set(b.spelled)
    if a.generation != b.generation:
        return False
    if ours <= theirs or theirs <= ours:
        return ours == theirs or min(len(ours), len(theirs)) > 1
    short, *longer = sorted(ours ^ theirs, key=len)
    return len(longer) == 1 and (longer[0].startswith(short) or frozenset((short, *longer)) in SHORT_FORMS)


@lru_cache(maxsize=1 << 15)
def _spelled(words: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(sorted(filter(is_spelled, words)))


def _pair_off(left: list[str], right: list[str], alike: Callable[[str, str], bool]) -> bool:
    """Remove the words that have a partner on the other side, and say whether there were any."""
    before = len(left)
    for word in tuple(left):
        for other in right:
            if alike(word, other):
                left.remove(word)
                right.remove(other)
                break
    return len(left) < before


def _is_initial(word: str) -> bool:
    return len(word) == 1 and word.islower()


def _initials_differ(a: Name, b: Name) -> bool:
    """George W. Bush is not George H. W. Bush, though he may be George Bush."""
    if len(a.spelled) < 2 or a.spelled != b.spelled:
        return False
    ours, theirs = (sorted(filter(_is_initial, name.words)) for name in (a, b))
    firsts = {next(filter(_is_initial, name.words), "") for name in (a, b)}
    return bool(ours and theirs) and ours != theirs and len(firsts) > 1


def _abbreviates(initial: str, word: str) -> bool:
    return initial == word[0]


def _is_pet_form(pet: str, full: str) -> bool:
    """Sammy for Samuel, Bennie for Benedict."""
    found = _PET_FORM.fullmatch(pet)
    return found is not None and len(full) > len(pet) and full.startswith(found[1])


def _is_variant(a: str, b: str) -> bool:
    """A short form, a transliteration or a typo."""
    short, long = sorted((a, b), key=len)
    if frozenset((a, b)) in SHORT_FORMS:
        return True
    if a[0] != b[0] or len(short) < _SHORTEST_PREFIX or not (a.isalpha() and b.isalpha()):
        return False
    if long in GIVEN_NAMES and long.startswith(short) and long[len(short) :] not in ("a", "e", "ie"):
        return True
    if _is_pet_form(a, b) or _is_pet_form(b, a):
        return True
    if len(long) < _SHORTEST_TYPO or (a in GIVEN_NAMES and b in GIVEN_NAMES):
        return False
    if a.rstrip(_ENDINGS) == b.rstrip(_ENDINGS):
        return False
    if len(a) == len(b) < _SHORTEST_DOUBLE_TYPO:
        changed = ["".join(sorted(pair)) for pair in zip(a, b, strict=True) if pair[0] != pair[1]]
        if len(changed) == 1:  # Hansen and Hanson, Rajesh and Ramesh: a changed letter makes another name.
            return changed[0] in _SOUND_ALIKE
    from rapidfuzz.distance import OSA

    return OSA.distance(a, b) <= (2 if len(short) >= _SHORTEST_DOUBLE_TYPO else 1)
