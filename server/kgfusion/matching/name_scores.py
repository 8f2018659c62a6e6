"""How likely two names are to be one entity's, from the names alone.

Cosine finds candidates but cannot decide: "Toy Story 2" is nearer to "Toy Story 3" than "NYC" is to "New York
City". So a name scores only if its difference is of a kind that leaves a thing the same, and each kind has
a grade. A file's threshold decides which grades it may answer with.
"""

import re

from rapidfuzz import fuzz
from rapidfuzz.distance import OSA

from kgfusion.matching.names import SMALL_WORDS, Name, acronym, country, is_code, parse, run_together
from kgfusion.values.countries import country_coded, country_named
from kgfusion.values.name_words import GIVEN_NAMES

EXACT = 1.0
QUALIFIED = 0.98
"""The name asked for, with something in brackets: the same entity or a namesake, never a neighbour."""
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

# A last word of this many letters may be whole, not cut: Java and JavaScript.
WHOLE_WORD = 4

_VOWELS = frozenset("aeiouy")
_ROMAN_DIGITS = frozenset("ivxl")
# From here on a character is a syllable or a word, so that one more or less is no slip.
_FIRST_IDEOGRAPH = "\u2e80"
# A subtitle that ends so names a part of an organisation.
_UNITS = frozenset({"branch", "office", "division", "subsidiary", "campus", "plant", "department"})
_SERIAL_WORDS = frozenset({"season", "series", "part", "volume", "episode", "chapter", "book", "disc", "no"})
_NUMBER = re.compile(r"\d+")


def name_score(asked: str, found: str, cosine: float = 1.0) -> float:
    """One of the grades above, or 0 for another entity."""
    a, b = parse(asked), parse(found)
    if a.key == b.key:
        return EXACT
    if (named := country(asked)) and named == country(found):
        return DECORATED
    if any(len(text) <= 3 and text.istitle() for text in (asked, found)):
        cosine = 0.0  # "Us" and "It" are words, not acronyms.
    score = _score(a, b, cosine) if not (is_code(asked) and is_code(found)) else 0.0
    return SHORTENED if score < SHORTENED and (_is_alias(a, b) or _is_alias(b, a)) else score


def _is_alias(name: Name, other: Name) -> bool:
    return not name.qualifier and any(parse(alias).words == name.words for alias in other.aliases)


def _score(a: Name, b: Name, cosine: float) -> float:
    if not a.head or not b.head:
        return 0.0
    if a.qualifier and b.qualifier:
        if _numbers(a.qualifier) and _numbers(b.qualifier) and _numbers(a.qualifier) != _numbers(b.qualifier):
            return 0.0
        if a.qualifier - b.qualifier and b.qualifier - a.qualifier:
            return min(DOUBTFUL, _words_score(a, b, cosine))
    elif _is_instalment(tuple(a.qualifier | b.qualifier)):
        return 0.0
    if a.qualifier != b.qualifier and (_is_subsidiary(a) or _is_subsidiary(b)):
        return min(DOUBTFUL, _words_score(a, b, cosine))
    if (
        not a.qualifier
        and b.qualifier
        and (a.article, a.words, a.legal_form) == (b.article, b.words, b.legal_form)
    ):
        return QUALIFIED
    if a.legal_form and b.legal_form and a.legal_form != b.legal_form:
        return min(DOUBTFUL, _words_score(a, b, cosine))
    return _words_score(a, b, cosine)


def _is_subsidiary(name: Name) -> bool:
    """As "Acme (UK) Ltd" is of Acme."""
    return bool(name.legal_form) and any(
        country_named(word) or country_coded(word) for word in name.qualifier
    )


def _words_score(a: Name, b: Name, cosine: float) -> float:
    if run_together(a.words) == run_together(b.words):
        return DECORATED
    if a.inverted != b.inverted and len(a.words) <= LONG_NAME and sorted(a.words) == sorted(b.words):
        return DECORATED
    short, long = (a, b) if len("".join(a.words)) <= len("".join(b.words)) else (b, a)
    same_numbers = _numbers(a.words) == _numbers(b.words)
    if same_numbers and (score := _spelling_score(short.words, long.words, cosine)):
        lettered = ("a" in a.head) != ("a" in b.head) and bool(a.subtitle) == bool(b.subtitle)
        return DOUBTFUL if lettered else score  # The A of "Hepatitis A vaccine" is no article.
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
    if _is_abridged(short.words, long.words) or (not short.subtitle and _is_abridged(short.head, long.head)):
        return 0.0 if _is_instalment(long.subtitle) else CUT
    cut, whole = " ".join(short.words), " ".join(long.words)
    if whole.startswith(cut) and len(short.words) >= 3:
        rest = long.words[len(short.words) :]
        mid_word = whole[len(cut)].isalpha()
        if mid_word and len(cut) >= CUT_LENGTH:
            return CUT if rest or len(short.words[-1]) < WHOLE_WORD else DOUBTFUL
        if not mid_word and len(rest) > 1 and not _is_instalment(rest):
            return DOUBTFUL
    shared = set(a.words) & set(b.words) - SMALL_WORDS
    if same_numbers and cosine >= REWORDED_COSINE and len(shared) >= 3 and fuzz.ratio(cut, whole) >= 80:
        return DOUBTFUL if not _differ_by_a_letter(a.words, b.words) else 0.0
    return 0.0


def _spelling_score(a: tuple[str, ...], b: tuple[str, ...], cosine: float) -> float:
    """For names of the same words, give or take small ones and one slip."""
    long_name = min(len(a), len(b)) >= LONG_NAME
    if len(a) != len(b):
        a, b = (tuple(word for word in name if word not in SMALL_WORDS) for name in (a, b))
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
    if _are_both_words(x, y):
        return 0.0
    changed = {letter for pair in zip(x, y, strict=False) if pair[0] != pair[1] for letter in pair}
    if len(x) == len(y) and sorted(x) != sorted(y) and changed <= _VOWELS:
        return DOUBTFUL  # Nitrate and nitrite, Hansen and Hanson, woman and women.
    if long_name:
        return RESPELT
    # A changed letter or ending more often makes another word (Iceland, Ireland; Alien, Aliens; Paul, Paula)
    # than a letter that is doubled, dropped or swapped inside one.
    if y.startswith(x) and y[-1] != y[-2]:
        return DOUBTFUL
    if len(x) == len(y) and sorted(x) != sorted(y):
        return RESPELT if len(a) > 1 and cosine >= SLIP_COSINE and x[-2:] == y[-2:] else DOUBTFUL
    return RESPELT if len(a) > 1 or len(y) >= 7 else DOUBTFUL


def _are_both_words(x: str, y: str) -> bool:
    """Whether words one edit apart each mean something: names, countries, numerals or ideographs."""
    if {x, y} <= GIVEN_NAMES or (country_named(x) and country_named(y)):
        return True
    return bool(_numbers((x, y))) or set(x + y) <= _ROMAN_DIGITS or max(y) >= _FIRST_IDEOGRAPH


def _subtitle_score(short: Name, long: Name) -> float:
    """For names with the same head. A subtitle that describes may be dropped; a short one names a sequel."""
    if short.subtitle:
        first, second = " ".join(short.subtitle), " ".join(long.subtitle)
        alike = second.startswith(first) or fuzz.token_sort_ratio(first, second) >= 85
        return CUT if alike and len(short.subtitle) >= 3 else DOUBTFUL if len(short.head) >= 3 else 0.0
    if long.subtitle[-1] in _UNITS:
        return DOUBTFUL
    describes = len(long.subtitle) >= 4 or long.subtitle[0] in ("a", "an") or len(long.head) >= 3
    return SHORTENED if describes and len(long.head) > 1 else DOUBTFUL


def _is_abridged(short: tuple[str, ...], long: tuple[str, ...]) -> bool:
    """Whether several words of a long name are clipped, as in "Princ of Org Chemistry". One may be chance."""
    if len(short) != len(long) or len(short) < LONG_NAME:
        return False
    clipped = [(x, y) for x, y in zip(short, long, strict=True) if x != y]
    fits = all(y.startswith(x) and y.isalpha() and 1 < len(x) < len(y) - 2 for x, y in clipped)
    return fits and 1 < len(clipped) <= len(short) / 2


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
    initials = acronym(long.words)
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
