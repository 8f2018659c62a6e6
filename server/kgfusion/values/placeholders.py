"""What sources write when they have no value to give."""

import re

from kgfusion.values.text import fold

_LONGEST = 48  # Anything longer is prose that happens to start like a placeholder.
_MARKS = " \t\r\n\xa0-_?.*/\\()[]<>\"'\ufffd…,;:|"
_PLACEHOLDER = re.compile(
    r"n[/.] ?[ad]|#n/a|#(?:value|ref|null|div/0|num|spill|calc)!|#name|null|none|nil|undefined|unknown"
    r"|unspecified|unavailable|tb[adc]|et\.? ?al|and others|etc|0000-00-00(?: 00:00:00)?"
    r"|unbekannt|inconnu|desconocido"
    r"|#(?:nv|n/d|n/b|н/д)|#(?:wert|bezug|zahl|valeur|¡?valor|valore)!|#{4,}|k\. ?a|keine angaben?"
    r"|to be (?:announced|confirmed|determined)|(?:author|date|name|result|value) unknown|unknown author"
    r"|no (?:author|data|date|info|information|value)(?: available| given| listed)?"
    r"|not (?:yet )?(?:applicable|available|disclosed|given|known|listed|provided|reported|specified|stated)"
    r"(?: \(na| (?:at|by|from|in) [\w ]+| yet)?"
)
_REFERRAL = re.compile(
    r"(?:please )?(?:ask|call|check|contact|see) [a-z ]+|(?:up)?on request|pending|missing"
)


def is_placeholder(text: str, *, short_codes: bool = False) -> bool:
    """Whether the text says "no value". Among `short_codes`, NA is a code like any other."""
    if len(text) > _LONGEST:
        return False
    plain = fold(text).strip(_MARKS)
    if plain == "na":
        return not short_codes
    return not plain or text in ("NaN", "nan", "NaT", "\\N") or _PLACEHOLDER.fullmatch(plain) is not None


def says_no_value(text: str) -> bool:
    """Whether words that stand where a number or a time belongs are a placeholder, or say whom to ask."""
    return text[:1].isalpha() and (
        is_placeholder(text) or bool(_REFERRAL.fullmatch(fold(text).strip(_MARKS)))
    )
