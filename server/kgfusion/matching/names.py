"""Reads an entity's name into the parts that decide whether two names are one."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from kgfusion.values.countries import country_coded, country_named
from kgfusion.values.name_words import GIVEN_NAMES
from kgfusion.values.text import fold, text_key, words

# Longer than this, a name is prose, and its vector would say little.
MAX_EMBEDDED_LENGTH = 300

ARTICLES = frozenset({"the", "a", "an"})
SMALL_WORDS = ARTICLES | {"and", "of", "to", "for", "in", "on", "with"}

_NUMBER_WORDS = "one two three four five six seven eight nine ten eleven twelve"
_ROMAN = "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix"
_ORDINAL_WORDS = "first second third fourth fifth sixth seventh eighth ninth tenth"
_SPELLINGS = {
    **{word: str(n) for n, word in enumerate(_NUMBER_WORDS.split(), 1)},
    **{word: str(n) for n, word in enumerate(_ROMAN.split(), 1) if len(word) > 1},
    **{word: f"{n}{word[-2:]}" for n, word in enumerate(_ORDINAL_WORDS.split(), 1)},
    **{"vol": "volume", "pt": "part", "versus": "vs", "doctor": "dr", "saint": "st", "mount": "mt"},
    **{"univ": "university", "dept": "department", "inst": "institute", "assn": "association", "fort": "ft"},
    **{"intl": "international", "natl": "national", "intro": "introduction", "bros": "brothers"},
}
_ORDINAL = rf"(?:\d{{1,2}}(?:st|nd|rd|th)|{_ORDINAL_WORDS.replace(' ', '|')})"
_MEDIUM = r"(?:paperback|hardcover|hardback|softcover|e-?book|audiobook|cd-?roms?|cds?|dvds?|blu-?ray)"
# Another edition or packaging of a thing is the same thing.
_EDITION = re.compile(
    rf"\b(?:{_ORDINAL}|revised|updated|international|special|deluxe|anniversary|collector'?s) "
    rf"(?:edition|edn|ed)\b\.?|\b\d{{1,2}}/e\b|\b(?:with |w/ ?)(?:\d )?{_MEDIUM}$|\bdirector'?s cut\b"
)
_PACKAGING = re.compile(rf"\b(?:{_MEDIUM}|edition|series|press)\b")
# Sources mix up the legal forms of one group. Those of two groups mark two companies.
_LEGAL_GROUPS = (
    "inc incorporated corp corporation co|ltd limited pty|"
    "llc|llp|plc|ag|gmbh|kg|kgaa|se|sa|nv|bv|ab|asa|oyj|spa|srl|sarl"
)
_LEGAL_FORMS = {form: group[0] for group in map(str.split, _LEGAL_GROUPS.split("|")) for form in group}
# Legal forms that are not last, or not a word of their own.
_OTHER_LEGAL_FORMS = re.compile(r"^(?:пао|оао|зао|ооо|ао) | a/s$|株式会社|(?:股份)?有限公司|주식회사")
_TITLED = re.compile(r"(?:dr|prof|professor|sir)\.? (\w+ .+)|(\w+ .+), ?(?:phd|ph\.d\.?|esq\.?)")
_PLUS = re.compile(r"(?<=\d)\+(?!\S)")
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})
_MARKS = re.compile(r"\((?:tm|r|c)\)|[™®©]", re.IGNORECASE)
_BRACKETS = re.compile(r"[(\[]([^()\[\]]*)(?:[)\]]|$)")
_TRAILING_ARTICLE = re.compile(r"(.+), ?(the|an|a)\s*")
_DOTTED = re.compile(r"\b(?:[a-z]\.){2,}")
_SUBTITLE = re.compile(r":(?!\d)|\s[-–—]\s|--")
_POSSESSIVE = re.compile(r"((?:[\w.]+ ){1,2}\w+)(?:'s|(?<=s)') (.+)")
_ALSO_KNOWN = re.compile(r"(?:aka|also known as|formerly|fka)\b[ :]*(.+)")
# Articles that catalogues move to the end of a title. One there shows a bracket to hold a title.
_MOVED_ARTICLE = re.compile(r"(.+), ?(the|an?|l[aeo]s?|l'|el|il|gli|un[ae]?|der|die|das|ein|eine|het)")
# Latin letters end here, but for the accented ones that folding removes.
_LAST_LATIN = "\u024f"
# Words in a title that would hardly follow a name by chance, as "Day Off" follows "Ferris Bueller's".
_OWN_TITLE = 3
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
    aliases: tuple[str, ...] = ()
    """Other names that it spells out: an acronym or translation in brackets, a title after its author."""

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
    keys += [run_together(parse(alias).words) for alias in name.aliases]
    keys.append(f"country {found}" if (found := country(text)) else "")
    return list(dict.fromkeys(filter(None, keys))) or [""]


@lru_cache(maxsize=1 << 12)
def country(text: str) -> str | None:
    """The country that the text names, in words or by its three-letter code. "US" is one, "Us" is not."""
    key = text_key(text)
    if text.isupper() and len(key) == 3:
        return country_coded(key) or country_named(key)
    return country_named(key) if text.isupper() or len(key) > 2 else None


def acronym(tokens: tuple[str, ...]) -> str:
    return "".join(word[0] for word in tokens if word not in SMALL_WORDS)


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
    folded = _PLUS.sub(" plus", folded)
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
    article = ""
    if len(head) > 1 and head[0] in ARTICLES and not first.startswith("a."):
        article, head = head[0], head[1:]
    head, legal_form = _without_legal_form(head)
    telling = (part for part in bracketed if not _PACKAGING.search(part) and not _EDITION.search(part))
    qualifier = frozenset(_tokens(" ".join(telling)))
    aliases = (*_other_forms(text, plain), *(_alias(part.strip(), head) for part in bracketed))
    return Name(
        key, head, subtitle, article, legal_form, qualifier, "," in plain, tuple(filter(None, aliases))
    )


def _without_legal_form(head: tuple[str, ...]) -> tuple[tuple[str, ...], str]:
    """Takes off "AG", "Co., Ltd." or "& Co. KG". The last word is the form."""
    form = ""
    while len(head) > 1 and (head[-1] in _LEGAL_FORMS or (form and head[-1] == "and")):
        form, head = form or _LEGAL_FORMS[head[-1]], head[:-1]
    return head, form


def _other_forms(text: str, plain: str) -> Iterator[str]:
    """The name without its author, title or legal form, and with its umlauts spelt out."""
    yield _without_author(plain)
    if titled := _TITLED.fullmatch(plain):
        yield titled[2] or (titled[1] if titled[1].split()[0] in GIVEN_NAMES else "")
    if (bare := _OTHER_LEGAL_FORMS.sub("", plain)) != plain:
        yield bare
    if not text.isascii() and (spelt := text.lower().translate(_UMLAUTS)) != text.lower():
        yield spelt


def _without_author(plain: str) -> str:
    """The title in "Ida Berg's The Long Winter", or nothing."""
    if "'" not in plain or not (found := _POSSESSIVE.fullmatch(plain)):
        return ""
    owner, title = words(found[1])[0], words(found[2])
    if len(title) < 2 or owner in ARTICLES:
        return ""
    return found[2] if title[0] in ARTICLES or (owner in GIVEN_NAMES and len(title) >= _OWN_TITLE) else ""


def _alias(bracketed: str, head: tuple[str, ...]) -> str:
    """The bracket's text if it must be another name. Most hold a place, a kind or an owner instead."""
    if found := _ALSO_KNOWN.fullmatch(bracketed):
        return found[1]
    if found := _MOVED_ARTICLE.fullmatch(bracketed):
        # "Lafayette, LA" is a place.
        return f"{found[2]} {found[1]}" if found[2] not in ("la", "il") or " " in found[1] else ""
    inner, outer = _tokens(bracketed), "".join(head)
    if not inner or not outer or not "".join(inner).isalpha():
        return ""
    abbreviated = (len(head) > 1 and inner == (acronym(head),)) or (
        len(inner) > 1 and outer == acronym(inner)
    )
    other_script = (inner[0][0] > _LAST_LATIN) != (max(outer) > _LAST_LATIN) and len(inner[0]) > 1
    return bracketed if abbreviated or other_script else ""


def _tokens(text: str) -> tuple[str, ...]:
    return tuple(_SPELLINGS.get(word, word) for word in words(text))
