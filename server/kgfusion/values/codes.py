"""Identifiers: ISBNs, web addresses, DOIs, e-mail addresses and short codes."""

import re
from urllib.parse import unquote

from kgfusion.values.text import decoded, fold, text_key

_ISBN = re.compile(r"(?:isbn(?:-?1[03])?:? ?)?((?:\d[- ]?){9}(?:[\dx]|(?:\d[- ]?){3}\d))", re.ASCII)
_DOI = re.compile(r"(?:doi: ?|https?://(?:dx\.)?doi\.org/)?(10\.\d{4,9}/\S+)", re.IGNORECASE)
_URL = re.compile(r"(?:https?://(?:www\.)?|www\.)([^\s/?#]+)([/?#]\S*)?", re.IGNORECASE)
_BARE_URL = re.compile(r"((?:[a-z\d-]{1,63}\.){1,5}[a-z]{2,12})(/\S*)?", re.IGNORECASE)
_EMAIL = re.compile(r"(?:mailto:)?([^\s@,;|]{1,64}@[\w-]{1,63}\.[\w.-]{2,190})", re.IGNORECASE)
_SERIAL = re.compile(r"[+(]{0,2}\d[\d ()-]{7,30}\d")
_AS_FLOAT = re.compile(r"(\d{4,20})\.0")  # How pandas saves a column of codes that has a gap.
_LETTER_GAP = re.compile(r"(?<=[a-z]) (?=[a-z\d])|(?<=\d) (?=[a-z])")


def isbn_key(text: str) -> str | None:
    """The thirteen digits of an ISBN of either length, if its check digit is right."""
    found = _ISBN.fullmatch(text.lower())
    if found is None:
        return None
    digits = found[1].replace("-", "").replace(" ", "")
    if len(digits) == 13:
        return digits if digits.startswith(("978", "979")) and _with_check(digits[:12]) == digits else None
    total = sum((10 - place) * (10 if digit == "x" else int(digit)) for place, digit in enumerate(digits))
    return None if total % 11 else _with_check(f"978{digits[:9]}")


def address_key(text: str, *, bare_hosts: bool = False) -> str | None:
    """A DOI, e-mail address or URL without what does not change its target. Paths keep their case."""
    if "." not in text:
        return None
    text = decoded(text)
    if found := _DOI.fullmatch(text) or _EMAIL.fullmatch(text):
        return found[1].lower()
    if found := _URL.fullmatch(text) or (_BARE_URL.fullmatch(text) if bare_hosts else None):
        return found[1].lower() + unquote(found[2] or "").rstrip("/")
    return None


def code_key(text: str) -> str:
    """A code without its case and spacing: "C-37" is "c37", but "1-23" is not "12-3"."""
    if whole := _AS_FLOAT.fullmatch(text):
        text = whole[1]
    if known := isbn_key(text) or address_key(text, bare_hosts=True):
        return known
    if _SERIAL.fullmatch(text):
        digits = "".join(filter(str.isdigit, text))
        return isbn_key(digits) or digits  # One ten-digit number in eleven passes for an ISBN when bare.
    return _LETTER_GAP.sub("", text_key(fold(text)))


def _with_check(twelve: str) -> str:
    total = sum(int(digit) * (3 if place % 2 else 1) for place, digit in enumerate(twelve))
    return f"{twelve}{-total % 10}"
