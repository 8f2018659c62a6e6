"""The canonical form of a relation's name: what is left once spelling conventions and grammar are gone."""

import re
from functools import lru_cache

from kgfusion.values.text import words

# A dot ends a part of a path, unless it ends an abbreviation or lies inside a number or between initials.
_PATH_DOT = re.compile(r"(?<=\w\w)\.(?=[^\W\d]|@)")
_OPTIONAL_PLURAL = re.compile(r"\((?:e?s|ies|ren)\)", re.IGNORECASE)
_POSSESSIVE = re.compile(r"['’]s\b")
_PLURAL_ACRONYM = re.compile(r"(?<=[A-Z]{2})s(?![a-z])")
_BOUNDARY = re.compile(r"(?<=[A-Z])(?=[A-Z][a-z])|(?<=\d)(?=[^\W\d])|(?<=[^\W\d])(?=\d)|_")
_SYMBOLS = str.maketrans({"%": " percent ", "#": " number ", "$": " usd ", "€": " eur ", "£": " gbp "})

_LEADING_FILLERS = {"has", "have", "had", "is", "are", "was", "were", "its"}
_NUMBER_WORDS = {"number", "no", "num", "nr", "nbr", "nb"}
# These are numbers already, so "number" adds nothing. It does add something to "episode" or "employee".
_IDENTIFIERS = {"isbn", "issn", "ean", "upc", "sku", "vin", "iban", "ssn", "id", "phone", "telephone", "fax"}
# "City name" is the city, but "family name" is not the family.
_KINDS_OF_NAME = {
    *("first", "last", "middle", "given", "family", "birth", "maiden", "married", "nick", "sur", "fore"),
    *("full", "short", "long", "display", "legal", "official", "native", "local", "original", "former"),
    *("stage", "pen", "screen", "code", "trade", "common", "scientific", "other", "alternative", "alternate"),
}
_IRREGULAR_PLURALS = {
    **{"children": "child", "people": "person", "men": "man", "women": "woman", "wives": "wife"},
    **{"feet": "foot", "indices": "index", "criteria": "criterion", "aliases": "alias", "statuses": "status"},
    **{"movies": "movie", "calories": "calorie", "cookies": "cookie", "skus": "sku", "cpus": "cpu"},
    **{word: word for word in ("series", "species", "news", "alias", "gas", "lens", "bias", "goods")},
}
_IRREGULAR_AGENTS = {
    **{"written": "writer", "made": "maker", "built": "builder", "sung": "singer", "sold": "seller"},
    **{"led": "leader", "won": "winner", "taught": "teacher", "held": "holder", "driven": "driver"},
    **{"bought": "buyer", "sent": "sender", "paid": "payer", "coached": "coach", "hosted": "host"},
    **{"succeeded": "successor", "followed": "successor", "preceded": "predecessor"},
}
_AGENT_IN_OR = ("ct", "at", "edit", "audit", "but", "vent", "vis", "vest", "govern")


def relation_key(name: str) -> str:
    """The form that `Director(s)`, `directedBy` and `director_name` share. A path keeps its dots."""
    return ".".join(" ".join(part) for part in key_parts(name))


@lru_cache(maxsize=1 << 14)
def key_parts(name: str) -> tuple[tuple[str, ...], ...]:
    """The key's words, for each part of a dotted path. Neither the path nor any part is empty."""
    parts = [_canonical(found) for part in _PATH_DOT.split(name) if (found := _split(part))]
    return tuple(parts) or ((name.strip(),),)


def singular(word: str) -> str:
    """An English noun without its plural ending."""
    if word in _IRREGULAR_PLURALS:
        return _IRREGULAR_PLURALS[word]
    if len(word) < 3 or not word.isascii() or word.endswith(("ss", "us", "is")):
        return word
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "xes", "ches", "shes")) else word.removesuffix("s")


def _split(text: str) -> list[str]:
    for noise in (_OPTIONAL_PLURAL, _POSSESSIVE, _PLURAL_ACRONYM):
        text = noise.sub("", text)
    text = "".join(f" {c}" if c.isupper() and text[i - 1 : i].islower() else c for i, c in enumerate(text))
    return words(_BOUNDARY.sub(" ", text).translate(_SYMBOLS))


def _canonical(found: list[str]) -> tuple[str, ...]:
    found = [word for word in found if word != "the"] or found
    while len(found) > 1 and found[0] in _LEADING_FILLERS:
        found = found[1:]
    if len(found) > 1 and found[-1] == "by":
        found = [*found[:-2], *_agent(found[-2])]
    found = [singular(word) for word in _head_last(found)]
    if len(found) > 1 and _adds_nothing(found[-1], after=found[-2]):
        found.pop()
    return tuple(found)


def _head_last(found: list[str]) -> list[str]:
    """`date of birth` becomes `birth date`, and `number of pages` or `num pages` becomes `pages count`."""
    if "of" in found[1:-1]:
        at = found.index("of", 1)
        head = ["count"] if at == 1 and found[0] in _NUMBER_WORDS else found[:at]
        return found[at + 1 :] + head
    if len(found) > 1 and found[0] in _NUMBER_WORDS | {"n"} and singular(found[-1]) != found[-1]:
        return [*found[1:], "count"]
    return found


def _adds_nothing(last: str, after: str) -> bool:
    return (last == "name" and after not in _KINDS_OF_NAME) or (
        last in _NUMBER_WORDS and after in _IDENTIFIERS
    )


def _agent(participle: str) -> list[str]:
    """The words for whoever it was done by. They keep the direction, which `influenced` alone would lose."""
    if participle in _IRREGULAR_AGENTS:
        return [_IRREGULAR_AGENTS[participle]]
    stem = participle.removesuffix("ed")
    if stem == participle:
        return [participle, "by"]
    if stem.endswith(("hor", "sor", "tor")) and len(stem) > 4:
        return [stem]
    return [stem + ("or" if stem.endswith(_AGENT_IN_OR) else "er")]
