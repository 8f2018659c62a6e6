"""Reads an entity's name into the parts that decide whether two names are one."""

import re
from functools import lru_cache
from typing import NamedTuple

from kgfusion.values.text import fold, words

# Longer than this, a name is prose, and its vector would say little.
MAX_EMBEDDED_LENGTH = 300

ARTICLES = frozenset({"the", "a", "an"})

_NUMBER_WORDS = "one two three four five six seven eight nine ten eleven twelve"
_ROMAN = "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv"
_SPELLINGS = {
    **{word: str(n) for n, word in enumerate(_NUMBER_WORDS.split(), 1)},
    **{word: str(n) for n, word in enumerate(_ROMAN.split(), 1) if len(word) > 1},
    **{"vol": "volume", "pt": "part", "versus": "vs", "doctor": "dr", "saint": "st", "mount": "mt"},
}
_ORDINAL = r"(?:\d{1,2}(?:st|nd|rd|th)|first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth)"
_MEDIUM = r"(?:paperback|hardcover|hardback|softcover|e-?book|audiobook|cd-?roms?|cds?|dvds?|blu-?ray)"
# Another edition or packaging of a thing is the same thing.
_EDITION = re.compile(
    rf"\b(?:{_ORDINAL}|revised|updated|international|special|deluxe|anniversary|collector'?s) "
    rf"(?:edition|edn|ed)\b\.?|\b\d{{1,2}}/e\b|\b(?:with |w/ ?)(?:\d )?{_MEDIUM}$|\bdirector'?s cut\b"
)
_PACKAGING = re.compile(rf"\b(?:{_MEDIUM}|edition|series|press)\b")
_LEGAL_FORMS = frozenset(
    "inc incorporated corp corporation co ltd limited llc llp plc ag gmbh kg se sa nv bv ab asa oyj spa pty".split()  # noqa: SIM905
)
_MARKS = re.compile(r"\((?:tm|r|c)\)|[™®©]", re.IGNORECASE)
_BRACKETS = re.compile(r"[(\[]([^()\[\]]*)(?:[)\]]|$)")
_TRAILING_ARTICLE = re.compile(r"(.+), ?(the|an|a)\s*")
_DOTTED = re.compile(r"\b(?:[a-z]\.){2,}")
_SUBTITLE = re.compile(r":(?!\d)|\s[-–—]\s|--")
_CODE = re.compile(r"(?=\D*\d)\S{5,}")


class Name(NamedTuple):
    key: str
    """Equal for names that differ only in case, accents, spacing and punctuation."""
    head: tuple[str, ...]
    """The words before any subtitle, without article, edition, legal form or brackets."""
    subtitle: tuple[str, ...]
    article: str
    legal_form: str
    qualifier: frozenset[str]
    """The words in brackets that may tell namesakes apart: a year, a country, a kind."""
    inverted: bool
    """Written as "Berg, Ida"."""

    @property
    def words(self) -> tuple[str, ...]:
        return self.head + self.subtitle


def is_code(text: str) -> bool:
    """Whether the name is an identifier, which is unique by design and has no meaning to embed."""
    return bool(_CODE.fullmatch(text))


def embedded_text(text: str) -> str:
    """What stands for the name in the vector index; empty for numbers, identifiers and prose."""
    if len(text) > MAX_EMBEDDED_LENGTH or is_code(text) or not any(map(str.isalpha, text)):
        return ""
    name = parse(text)
    return " ".join(name.words)


def index_keys(text: str) -> list[str]:
    """Keys that find a name without its vector: the whole first, then the parts that may stand for it."""
    name = parse(text)
    keys = [name.key, run_together(name.words), run_together(name.head)]
    if 1 < len(name.words) <= 3 and (name.inverted or len(name.words) == 2):
        keys.append(" ".join(sorted(name.words)))
    return list(dict.fromkeys(filter(None, keys))) or [""]


def run_together(tokens: tuple[str, ...]) -> str:
    """The words without spaces, but for those that keep two numbers apart."""
    text = ""
    for token in tokens:
        text += f" {token}" if text[-1:].isdigit() and token[0].isdigit() else token
    return text


@lru_cache(maxsize=1 << 15)
def parse(text: str) -> Name:
    folded = fold(_MARKS.sub("", text)).strip()
    if is_code(text):
        tokens = tuple(words(folded))
        return Name(run_together(tokens), tokens, (), "", "", frozenset(), False)
    folded = _DOTTED.sub(lambda dotted: dotted[0].replace(".", "") + " ", folded).replace("&", " and ")
    plain = _EDITION.sub(" ", _BRACKETS.sub(" ", folded).strip()).strip(" ,;")
    if not any(map(str.isalnum, plain)):
        plain, bracketed = folded, []
    else:
        bracketed = _BRACKETS.findall(folded)
    first, *rest = _SUBTITLE.split(plain.lstrip(": "), maxsplit=1)
    if moved := _TRAILING_ARTICLE.fullmatch(first):
        first = f"{moved[2]} {moved[1]}"
    head, subtitle = _tokens(first), _tokens(" ".join(rest))
    if not head:
        head, subtitle = subtitle, ()
    edition = _tokens(" ".join(_EDITION.findall(_BRACKETS.sub(" ", folded).strip())))
    key = run_together(head + subtitle + edition + _tokens(" ".join(bracketed))) or folded
    article = legal_form = ""
    if len(head) > 1 and head[0] in ARTICLES and not first.startswith("a."):
        article, head = head[0], head[1:]
    if len(head) > 1 and head[-1] in _LEGAL_FORMS:
        legal_form, head = head[-1], head[:-1]
    telling = (part for part in bracketed if not _PACKAGING.search(part) and not _EDITION.search(part))
    return Name(key, head, subtitle, article, legal_form, frozenset(_tokens(" ".join(telling))), "," in plain)


def _tokens(text: str) -> tuple[str, ...]:
    return tuple(_SPELLINGS.get(word, word) for word in words(text))
