"""Whether the relation in a question is a field of a source, judged from the names alone.

Cosine cannot decide this: "birth date" is nearer to "death date" than "city" is to "locality". So words
decide first, through a thesaurus. The model is heard only on words that the thesaurus does not know, and
ranks the rest.
"""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from kgfusion.matching.relation_keys import key_parts, relation_key
from kgfusion.matching.thesaurus import Phrase, is_slip, thesaurus

__all__ = ["SAME_RELATION", "lexical_score", "relation_key", "relation_scores"]

Encode = Callable[[Sequence[str]], NDArray[np.float32]]

SAME_RELATION = 0.5
"""The least score of two names for one relation."""

# The grades of a match by words. Only their order matters: where several fields match, the best is the one
# meant.
_RESPELT = 0.95
_SYNONYM = 0.9
_IMPLIED = 0.75
_COARSER = 0.6
_NARROWER = 0.55
_NEAR_MISS = 0.45
# The last part of a path scores this share of what a direct field would.
_NESTED = 0.95
# The least cosine at which words unknown to the thesaurus mean the same: see benchmarks/relation_names.py.
_SYNONYM_COSINE = 0.8
# Two words this long are seldom one slip apart by chance, even if the thesaurus knows neither.
_LONG_WORD = 7

_DIRECTIONS = frozenset({"of", "by", "to", "from", "per", "origin", "destination"})
_YEAR = re.compile(r"(?:19|20)\d\d")
_ROLE_ENDINGS = ("er", "or", "ee", "ist", "ant", "ian")


def relation_scores(asked: str, names: Sequence[str], encode: Encode) -> list[float]:
    """Score each field of one source: 1 for the same key, and at least SAME_RELATION for the same relation.

    Lower scores rank the fields as hints. `encode` is called only if no field matches by its words.
    """
    scores = [lexical_score(asked, name) for name in names]
    narrower = [name for name, score in zip(names, scores, strict=True) if score == _NARROWER]
    if any(lexical_score(narrower[0], other) < _IMPLIED for other in narrower[1:]):
        # "Gate" could be the departure gate or the arrival gate, so it is neither.
        scores = [_NEAR_MISS if score == _NARROWER else score for score in scores]
    if not names or max(scores) >= SAME_RELATION:
        return scores
    by_model = _model_scores(_flat(asked), [_flat(name) for name in names], encode)
    return [max(pair) for pair in zip(scores, by_model, strict=True)]


@lru_cache(maxsize=1 << 16)
def lexical_score(asked: str, name: str) -> float:
    """The score by words alone.

    From 0.7 up the names are interchangeable. Between SAME_RELATION and that, the field only answers the
    question: it is narrower ("departure gate" for "gate"), or a date for a year.
    """
    parts = key_parts(name)
    if key_parts(asked) == parts:
        return 1.0
    score = _phrase_score(_flat(asked), _flat(name))
    if len(parts) > 1 and parts[-1] != ("name",):
        nested = _NESTED * (1.0 if _flat(asked) == parts[-1] else _phrase_score(_flat(asked), parts[-1]))
        score = max(score, nested if thesaurus().shifting.isdisjoint(parts[-2]) else min(nested, _NEAR_MISS))
    return score


def _flat(name: str) -> Phrase:
    """A path read as one name."""
    parts = key_parts(name)
    return parts[0] if len(parts) == 1 else key_parts(" ".join(word for part in parts for word in part))[0]


def _phrase_score(asked: Phrase, field: Phrase) -> float:
    if _respelt(asked, field) or _respelt(field, asked):
        return _RESPELT
    readings = thesaurus().readings
    return max(_reading_score(*pair) for pair in product(readings(asked), readings(field)))


def _respelt(a: Phrase, b: Phrase) -> bool:
    """Whether `a` is `b` with its words run together, cut to their initials or mistyped."""
    if (
        len(a) == 1
        and len(b) > 2
        and a[0] == "".join(word[0] for word in b)
        and a[0] not in thesaurus().known
    ):
        return True
    if "".join(a) in ("".join(b), "".join(b) + "name") and _numbers(a) == _numbers(b):
        return a[-1] != "name" or a == b
    return len(a) == len(b) and all(
        x == y or (len(x) >= _LONG_WORD and x.isalpha() and x not in thesaurus().known and is_slip(x, y))
        for x, y in zip(a, b, strict=True)
    )


def _reading_score(asked: Phrase, field: Phrase) -> float:
    shared = frozenset(asked) & frozenset(field)
    only_asked, only_field = set(asked) - shared, set(field) - shared
    extras = only_asked | only_field
    if not extras:
        order_matters = not _DIRECTIONS.isdisjoint(shared) or len(_numbers(asked)) > 1
        return _SYNONYM if asked == field or not (order_matters or len(asked) != len(field)) else _NEAR_MISS
    if only_asked and only_field:
        if extras == {"year", "date"}:
            return _COARSER
    elif shared and extras != {"in"} and all(thesaurus().implies(shared, extra) for extra in extras):
        return _IMPLIED
    elif shared and len(only_field) == 1 and _narrows(only_field.pop(), shared):
        return _NARROWER
    return _NEAR_MISS * len(shared) / len(shared | extras)


def _narrows(extra: str, shared: frozenset[str]) -> bool:
    """Whether a word picks out one kind of a relation, or its value in one year."""
    return bool(_YEAR.fullmatch(extra)) or (len(shared) == 1 and thesaurus().narrows(extra, *shared))


def _model_scores(asked: Phrase, fields: Sequence[Phrase], encode: Encode) -> list[float]:
    """Shared words inflate the cosine of whole names, so a match needs the differing words to agree too."""
    differing = {field: pair for field in fields if (pair := _open_difference(asked, field))}
    phrases = list(
        dict.fromkeys([asked, *fields, *(phrase for pair in differing.values() for phrase in pair)])
    )
    vectors = dict(zip(phrases, encode([" ".join(phrase) for phrase in phrases]), strict=True))

    def cosine(a: Phrase, b: Phrase) -> float:
        return float(np.clip(vectors[a] @ vectors[b], 0, 1))

    def score(field: Phrase) -> float:
        whole = cosine(asked, field)
        agreement = min(whole, cosine(*differing[field])) if field in differing else 0.0
        if agreement < _SYNONYM_COSINE:
            return _NEAR_MISS * whole
        return float(np.interp(agreement, (_SYNONYM_COSINE, 1), (SAME_RELATION, _IMPLIED)))

    return [score(field) for field in fields]


def _open_difference(asked: Phrase, field: Phrase) -> tuple[Phrase, Phrase] | None:
    """The words that each name has alone, unless those already show two different relations."""
    a, b = (tuple(word for word in x if word not in y) for x, y in ((asked, field), (field, asked)))
    differing = {*a, *b}
    if not a or not b or differing <= thesaurus().known or _numbers(a + b):
        return None
    if differing & (_DIRECTIONS | thesaurus().shifting) or any(_opposed(x, y) for x, y in product(a, b)):
        return None
    return a, b


def _opposed(a: str, b: str) -> bool:
    """Whether the words' forms set them apart: paid and unpaid, inflow and outflow, lessor and lessee."""
    tail = (min(len(a), len(b)) + 1) // 2
    if a[-tail:] == b[-tail:]:
        return True
    return a[:3] == b[:3] and any(a.endswith(ending) != b.endswith(ending) for ending in _ROLE_ENDINGS)


def _numbers(phrase: Phrase) -> list[str]:
    return [word for word in phrase if word.isdigit()]
