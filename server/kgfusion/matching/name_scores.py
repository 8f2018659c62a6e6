"""How likely two names are to be one entity's, from the names alone.

Cosine finds candidates but cannot decide: "Toy Story 2" is nearer to "Toy Story 3" than "NYC" is to "New York
City". So a name scores only if its difference is of a kind that leaves a thing the same, and each kind has
a grade. A file's threshold decides which grades it may answer with.
"""

import re

from rapidfuzz import fuzz
from rapidfuzz.distance import OSA

from kgfusion.matching.names import ARTICLES, Name, is_code, parse, run_together

EXACT = 1.0
QUALIFIED = 0.98
"""The name asked for, with something in brackets. It is the same entity or a namesake, never a mere neighbour."""
DECORATED = 0.95
"""Another article, edition, legal form or bracket, or a surname first."""
RESPELT = 0.85
"""A typing slip, or small words left out of a long name."""
SHORTENED = 0.8
"""A descriptive subtitle dropped, initials, or an acronym."""
CUT = 0.75
"""A long name cut off."""
DOUBTFUL = 0.6
"""Often another thing: a sequel's subtitle, a plural, more words. Too little unless the data bears it out."""

# The least cosine for an acronym, for a changed letter in a short name, and for a long name reworded.
ACRONYM_COSINE, SLIP_COSINE, REWORDED_COSINE = 0.6, 0.85, 0.8
# A name of this many words is unlikely to lie one slip away from another by chance.
LONG_NAME = 4
# Fixed-width exports cut names at about this many characters or more.
CUT_LENGTH = 22

_SMALL_WORDS = ARTICLES | {"and", "of", "to", "for", "in", "on", "with"}
_SERIAL_WORDS = frozenset({"season", "series", "part", "volume", "episode", "chapter", "book", "disc", "no"})
_NUMBER = re.compile(r"\d+")


def name_score(asked: str, found: str, cosine: float = 1.0) -> float:
    """One of the grades above, or 0 for another entity."""
    a, b = parse(asked), parse(found)
    if a.key == b.key:
        return EXACT
    if not a.head or not b.head or (is_code(asked) and is_code(found)):
        return 0.0
    if a.qualifier and b.qualifier:
        if _numbers(a.qualifier) and _numbers(b.qualifier) and _numbers(a.qualifier) != _numbers(b.qualifier):
            return 0.0
        if a.qualifier.isdisjoint(b.qualifier):
            return min(DOUBTFUL, _words_score(a, b, cosine))
    elif _is_instalment(tuple(a.qualifier | b.qualifier)):
        return 0.0
    if (
        not a.qualifier
        and b.qualifier
        and (a.article, a.words, a.legal_form) == (b.article, b.words, b.legal_form)
    ):
        return QUALIFIED
    if a.legal_form and b.legal_form and a.legal_form[0] != b.legal_form[0]:
        return min(DOUBTFUL, _words_score(a, b, cosine))
    return _words_score(a, b, cosine)


def _words_score(a: Name, b: Name, cosine: float) -> float:
    if run_together(a.words) == run_together(b.words):
        return DECORATED
    if a.inverted != b.inverted and len(a.words) <= LONG_NAME and sorted(a.words) == sorted(b.words):
        return DECORATED
    short, long = (a, b) if len("".join(a.words)) <= len("".join(b.words)) else (b, a)
    same_numbers = _numbers(a.words) == _numbers(b.words)
    if same_numbers and (score := _spelling_score(short.words, long.words, cosine)):
        return score
    if long.subtitle and not _is_instalment(long.subtitle) and not _is_instalment(short.subtitle):
        head = DECORATED if run_together(a.head) == run_together(b.head) else 0.0
        if not head and _numbers(a.head) == _numbers(b.head):
            head = _spelling_score(short.head, long.head, cosine)
        if head:
            return min(head, _subtitle_score(short, long))
    if same_numbers and (
        _has_initials(short, long) or (_is_acronym(short, long) and cosine >= ACRONYM_COSINE)
    ):
        return SHORTENED
    cut, whole = " ".join(short.words), " ".join(long.words)
    if whole.startswith(cut) and len(short.words) >= 3:
        rest = long.words[len(short.words) :]
        mid_word = whole[len(cut)].isalpha()
        if mid_word and len(cut) >= CUT_LENGTH:
            return CUT
        if not mid_word and len(rest) > 1 and not _is_instalment(rest):
            return DOUBTFUL
    shared = set(a.words) & set(b.words) - _SMALL_WORDS
    if same_numbers and cosine >= REWORDED_COSINE and len(shared) >= 3 and fuzz.ratio(cut, whole) >= 80:
        return DOUBTFUL if not _differ_by_a_letter(a.words, b.words) else 0.0
    return 0.0


def _spelling_score(a: tuple[str, ...], b: tuple[str, ...], cosine: float) -> float:
    """For names of the same words, give or take small ones and one slip."""
    long_name = min(len(a), len(b)) >= LONG_NAME
    if len(a) != len(b):
        a, b = (tuple(word for word in name if word not in _SMALL_WORDS) for name in (a, b))
        if len(a) != len(b) or len(a) < 2 or _differ_by_a_letter(a, b):
            return 0.0
        if a == b:
            return RESPELT if long_name else DOUBTFUL
    slips = [(x, y) for x, y in zip(a, b, strict=True) if x != y]
    if len(slips) != 1:
        return 0.0
    x, y = sorted(slips[0], key=len)
    if OSA.distance(x, y) > 1 or len(y) < 5 or x[0] != y[0]:
        return 0.0
    if long_name:
        return RESPELT
    # A changed letter or ending more often makes another word (Iceland, Ireland; Alien, Aliens; Paul, Paula)
    # than a letter that is doubled, dropped or swapped inside one.
    if y.startswith(x) and y[-1] != y[-2]:
        return DOUBTFUL
    if len(x) == len(y) and sorted(x) != sorted(y):
        return RESPELT if len(a) > 1 and cosine >= SLIP_COSINE and x[-1] == y[-1] else DOUBTFUL
    return RESPELT if len(a) > 1 or len(y) >= 7 else DOUBTFUL


def _subtitle_score(short: Name, long: Name) -> float:
    """For names with the same head. A subtitle that describes may be dropped; a short one names a sequel."""
    if short.subtitle:
        first, second = " ".join(short.subtitle), " ".join(long.subtitle)
        alike = second.startswith(first) or fuzz.token_sort_ratio(first, second) >= 85
        return CUT if alike and len(short.subtitle) >= 3 else DOUBTFUL if len(short.head) >= 3 else 0.0
    describes = len(long.subtitle) >= 4 or long.subtitle[0] in ("a", "an") or len(long.head) >= 3
    return SHORTENED if describes and len(long.head) > 1 else DOUBTFUL


def _has_initials(short: Name, long: Name) -> bool:
    """Whether "B. Obama" or "Barack Obama" may be "Barack H. Obama"."""
    a, b = (name.words[1:] + name.words[:1] if name.inverted else name.words for name in (short, long))
    if (
        not 2 <= len(a) <= len(b) <= LONG_NAME
        or a[-1] != b[-1]
        or len(a[-1]) < 3
        or short.article
        or long.article
    ):
        return False
    given = list(zip(a[:-1], b[:-1], strict=False))
    fits = all(x == y or (min(len(x), len(y)) == 1 and x[0] == y[0] and x.isalpha()) for x, y in given)
    return fits and (any(x != y for x, y in given) or all(len(word) == 1 for word in b[len(a) - 1 : -1]))


def _is_acronym(short: Name, long: Name) -> bool:
    initials = "".join(word[0] for word in long.words if word not in _SMALL_WORDS)
    return len(initials) > 1 and short.words == (initials,)


def _is_instalment(tokens: tuple[str, ...]) -> bool:
    """Whether the words pick one of a numbered series."""
    numbered = any(token.isdigit() or token in ("i", "v", "x") for token in tokens)
    return numbered and (not _SERIAL_WORDS.isdisjoint(tokens) or (len(tokens) <= 2 and len(tokens[0]) < 4))


def _differ_by_a_letter(a: tuple[str, ...], b: tuple[str, ...]) -> bool:
    """Single letters work like numbers: "Vitamin C", "Henry V"."""
    return any(len(word.rstrip("+#")) == 1 and word != "a" for word in set(a) ^ set(b))


def _numbers(tokens: tuple[str, ...] | frozenset[str]) -> list[str]:
    return sorted(number.lstrip("0") for number in _NUMBER.findall(" ".join(tokens)))
