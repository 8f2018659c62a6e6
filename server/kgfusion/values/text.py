"""Text with its accidents of spelling removed: case, accents, HTML entities and punctuation."""

import html
import re
import unicodedata

# Fills out a decoded entity in `masked`. It is a word joiner, which `fold` drops.
PAD = "\u2060"
# Vowel signs and points are part of a word, but `\w` does not match them.
MARKS = (
    "\u0300-\u036f\u0591-\u05bd\u0610-\u061a\u064b-\u065f\u0900-\u0963\u0966-\u0dff"
    "\u0e31-\u0e3a\u0e47-\u0e4e\u0eb1-\u0ecd\u0f71-\u0fbc\u102b-\u103e\u17b4-\u17d3"
)

# `html.unescape` alone would also decode the "&copy" of a URL's "&copy=1".
_ENTITY = re.compile(r"&(?:amp;){0,2}(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|[a-zA-Z][a-zA-Z\d]{1,31});|&nbsp")
_ACCENT = re.compile("(?<=[a-z\u03b1-\u03c9])[\u0300-\u036f]+")
_PLAIN = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "æ": "ae", "œ": "oe", "ı": "i", "ħ": "h", "ё": "е"}
    | dict.fromkeys("‘’ʼ´", "'")
    | dict.fromkeys("“”", '"')
    | dict.fromkeys(map(chr, range(0x064B, 0x0653)), "")  # Arabic short vowels, which writers may leave out.
    | dict.fromkeys("‐‑‒–—−", "-")
    | dict.fromkeys(f"™®\u00ad\u200b\u200e\u200f\ufeff{PAD}", "")
)
_ASCII_WORD = re.compile(r"[a-z0-9]+(?:(?<=[a-z])(?:\+\+?|#)(?![a-z0-9+#]))?")
_WORD = re.compile(rf"(?:[^\W_]|[{MARKS}])+(?:(?<=[a-z])(?:\+\+?|#)(?![\w+#]))?")
# Signs that change a meaning: -5, <5, 5%, $5, the grade A-, and the point or bar in 1.5 and 1/2.
_SIGN = re.compile(r"[<>=≤≥±%$€£¥₹]|(?<![^\s(])-(?=\d)|(?<=\d)[./+](?=\d)|(?<=\w)[-+]$")
_DOTTED = re.compile(r"\b(?:[a-z]\.){2,}")
_ESCAPED_SPACE = re.compile(r"\\[tnr](?![a-z])")
_PATH = re.compile(r"^(?:[A-Za-z]:|\.\.?)\\|\\[^tnr]")


def decoded(text: str) -> str:
    """The text with HTML entities decoded, even those that were escaped twice."""
    return _ENTITY.sub(_decode, text) if "&" in text else text


def masked(text: str) -> str:
    """Like `decoded`, but padded so that every offset into it is also an offset into `text`."""
    return _ENTITY.sub(_decode_in_place, text) if "&" in text else text


def fold(text: str) -> str:
    """Lower case, entities decoded, Latin and Greek accents dropped. Other scripts keep their marks."""
    text = decoded(text)
    if text.isascii():
        return text.lower()
    apart = unicodedata.normalize("NFKD", text.casefold().translate(_PLAIN)).casefold()
    return unicodedata.normalize("NFC", _ACCENT.sub("", apart).translate(_PLAIN))


def words(text: str) -> list[str]:
    """Folded words. Apostrophes are dropped ("oneil"), and "c++" and "c#" keep their signs."""
    plain = fold(text).replace("'", "")
    return (_ASCII_WORD if plain.isascii() else _WORD).findall(plain)


def text_key(text: str) -> str:
    """The words in order, with the signs that matter. Text that has no words is its own key."""
    plain = fold(text)
    if plain.isalnum():
        return plain
    if "." in plain:
        plain = _DOTTED.sub(lambda letters: letters[0].replace(".", "") + " ", plain)
    found = words(plain.replace("&", " and "))
    return " ".join(found + _SIGN.findall(plain)) if found else plain.strip()


def trimmed(text: str) -> str:
    """The text without the white space around it, including "&nbsp;" and a spelled-out "\\t".

    Backslashes stay in what may be a Windows path, and before a word such as "\\temp".
    """
    text = text.strip()
    if "&" not in text and "\\" not in text:
        return text
    plain = masked(text)
    if not _PATH.search(plain):
        plain = _ESCAPED_SPACE.sub("  ", plain)
    return text[len(plain) - len(plain.lstrip()) : len(plain.rstrip())]


def _decode(entity: re.Match[str]) -> str:
    return html.unescape(entity[0].replace("amp;", "") if entity[0][-4:] != "amp;" else "&")


def _decode_in_place(entity: re.Match[str]) -> str:
    plain = _decode(entity)
    return plain.ljust(len(entity[0]), " " if plain.isspace() else PAD)
