"""How one field of one source writes its values, inferred from its name and a sample."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from kgfusion.values.codes import address_key, isbn_key
from kgfusion.values.countries import country_coded, country_named
from kgfusion.values.lists import SEPARATORS, lists_with, split_list
from kgfusion.values.moments import scan_moment
from kgfusion.values.name_words import GIVEN_NAMES, ORGANISATIONS
from kgfusion.values.placeholders import is_placeholder, says_no_value
from kgfusion.values.quantities import looks_numeric, parse_quantity, shows_decimal_comma, shows_magnitude
from kgfusion.values.text import text_key, trimmed, words

BOOLEANS = {
    word: truth
    for truth, spellings in (
        (True, "true yes y t wahr ja vrai oui verdadero sí vero sì verdadeiro sim waar истина да"),
        (False, "false no n f falsch nein faux non falso não onwaar nee nej nei ложь нет"),
    )
    for word in spellings.split()
}
YEARS = range(1500, 2101)  # Whole numbers here are more often years than amounts.

_MOST = 0.7  # The share of a field's values that must be of a kind. Real fields hold some junk.
_NEARLY_ALL = 0.9  # For ISO country codes, which half of all US states share by chance.
_SHARE_NAMED = 0.3  # Of values with a common given name or an initial. Titles and places stay under 0.15.
_SHARE_PADDED = 0.1  # Of numbers with a leading zero, as in postcodes, which makes codes of them all.
_ENOUGH = 5  # Fewer values than this show a pattern by chance.
_SAMPLE = 200  # Values that decide the kind. More only cost time.
_SERIAL_DIGITS = 9  # Numbers that all have one length, this or more, are identifiers.
_LONGEST_NAME_LIST = 40  # Words.

_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z\d])")
_CODE = re.compile(r"(?=.*\d)[A-Za-z]{0,5}[- ]?\d[A-Za-z\d./_-]*|(?=.*\d)[A-Z\d_-]+|[A-Z]{1,4}")
_INITIAL = re.compile(r"(?<![\w.])[^\W\d_]\.(?![^\W\d_]{1,2}\.)")
_ORDERED_DATE = re.compile(r"(?<!\d)\d\d?[-/.]\d\d?[-/.]\d\d")
_ROUND_THOUSANDS = re.compile(r"[1-9]\d{0,2}\.\d\d0")
_PERSON_FIELDS = re.compile(
    r"\b(?:author|autor|auteur|writer|screenwriter|director|directed|regisseur|editor|translator|illustrator"
    r"|actor|actress|cast|starring|composer|creator|founder|inventor|architect|ceo|chairman|president|mayor"
    r"|coach|manager|spouse|father|mother|person|people|written|contributor|painter|photographer)s?"
    r"(?: s| by| names?| list| \d+)?$"
)
_CODE_FIELDS = re.compile(
    r"\b(?:id|identifier|code|isbn|issn|ean|upc|gtin|sku|doi|zip|zipcode|postcode|plz|phone|telephone|fax"
    r"|account|version|gate|seat|room|platform|url|website|homepage|email)s?(?: no| number| \d+)?$"
)
_TIME_FIELDS = re.compile(r"year|date|\b(?:born|died|birth|death|founded|released|published|established)\b")
_COUNTRY_FIELDS = re.compile(r"countr|\b(?:nation|nationality|citizenship|land|pays|pais)\b")
_PLACE_FIELDS = re.compile(r"place|location|address|\b(?:city|cities|town|locality|region|headquarters|hq)\b")
_RUNNING_FIELDS = re.compile(
    r"\b(?:address|adresse|anschrift|direccion|street|description|beschreibung|descripcion|summary|abstract"
    r"|synopsis|plot|overview|bio|biography|notes?|comments?|remarks?|review|motto|tagline|quote)(?: \d+)?$"
)
_SUM_FIELDS = re.compile(r"revenue|sales|budget|profit|income|assets|gross|funding|population|views")
_LIST_FIELDS = re.compile(
    r"\b(?:genres?|tags|keywords|categories|languages?|topics|subjects|skills|ingredients|colou?rs)\b"
)
# Words of titles, places and firms.
_NOT_OF_PEOPLE = ORGANISATIONS | {
    "the", "of", "in", "for", "to", "on", "at", "is", "san", "santa", "sao", "saint", "st", "new", "port",
    "fort", "lake", "mount", "city", "county", "island", "street", "road", "avenue",
}  # fmt: skip


class Kind(StrEnum):
    """What a value is, which decides when two spellings are the same."""

    TEXT = "text"
    PERSON = "person"
    NUMBER = "number"
    TIME = "time"
    COUNTRY = "country"
    CODE = "code"
    BOOLEAN = "boolean"


@dataclass(frozen=True, slots=True)
class Style:
    """A field's conventions. None means that its values did not show which.

    `separators` join lists here, beside those that always do. `short_codes` makes NA a value,
    `padded_years` makes 1 January stand for the whole year, and `millions` makes "5m" five million.
    In `running_text`, such as an address or a description, semicolons and line breaks are punctuation.
    """

    kind: Kind = Kind.TEXT
    day_first: bool | None = None
    decimal_comma: bool | None = None
    separators: str = ""
    short_codes: bool = False
    padded_years: bool = False
    millions: bool = False
    running_text: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "kind", Kind(self.kind))  # JSON brings it back as a plain string.


def infer_style(field_name: str, samples: Sequence[str]) -> Style:
    """The style of a field, from its distinct values. The name decides only what they leave open."""
    name = " ".join(words(_CAMEL.sub(" ", field_name)))
    given = [text for text in map(trimmed, samples) if not is_placeholder(text)]
    few = given[:: len(given) // _SAMPLE + 1]
    items = [item for text in few for item in split_list(text, SEPARATORS)]
    kind = _kind(name, items) if items else Kind.TEXT
    two_letters = _share(few, lambda text: len(text) == 2 and text.isalpha()) >= _MOST
    style = Style(
        kind=kind,
        separators=_separators(name, given) if kind is Kind.TEXT else "",
        short_codes=two_letters if few else kind is Kind.COUNTRY or bool(_CODE_FIELDS.search(name)),
        padded_years=kind is Kind.TIME and _pads_years(few),
        millions=kind is Kind.NUMBER and (bool(_SUM_FIELDS.search(name)) or any(map(shows_magnitude, few))),
        running_text=kind in (Kind.TEXT, Kind.PERSON) and bool(_RUNNING_FIELDS.search(name)),
    )
    return refine_style(style, given)


def refine_style(style: Style, samples: Sequence[str]) -> Style:
    """The style with the order of day and month, or the decimal mark, that these values show."""
    if style.kind is Kind.TIME:
        scans = (scan_moment(text) for text in samples if _ORDERED_DATE.search(text))
        return replace(style, day_first=_majority((s.day_first for s in scans if s), style.day_first))
    if style.kind is Kind.NUMBER:
        marks = (shows_decimal_comma(text) for text in samples if "," in text or "." in text)
        default = True if style.decimal_comma is None and _groups_by_points(samples) else style.decimal_comma
        return replace(style, decimal_comma=_majority(marks, default))
    return style


def _groups_by_points(samples: Sequence[str]) -> bool:
    """Beside a bare 35, 1.200 is a thousand and more: a decimal would be 1.2, or else 35 would be 35.000."""
    bare = [text for text in samples if text.isdecimal()]
    return (
        bool(bare) and all(len(text) <= 3 for text in bare) and any(map(_ROUND_THOUSANDS.fullmatch, samples))
    )


def _kind(name: str, items: Sequence[str]) -> Kind:
    if _is_country_field(name, items):
        return Kind.COUNTRY
    letters = {item.lower() for item in items}
    if letters <= BOOLEANS.keys() and letters not in ({"f"}, {"t"}, {"n"}):
        return Kind.BOOLEAN
    if (
        _CODE_FIELDS.search(name)
        and _share(items, lambda text: text.count(" ") <= 2 or text[-1].isdigit()) >= _MOST
    ):
        return Kind.CODE
    if _is_time_field(name, items):
        return Kind.TIME
    if _are_identifiers(items):
        return Kind.CODE
    if (
        _share(items, looks_numeric) >= _MOST
        and _share(items, lambda text: bool(parse_quantity(text))) >= _MOST
    ):
        return Kind.NUMBER
    if _share(items, lambda text: bool(_CODE.fullmatch(text[:_SAMPLE]))) >= _MOST:
        return Kind.CODE
    return Kind.PERSON if _is_person_field(name, items) else Kind.TEXT


def _is_country_field(name: str, items: Sequence[str]) -> bool:
    keys = [text_key(part) for item in items for part in split_list(item, "/")]
    if not any(key[:1].isalpha() for key in keys):
        return False
    known = _share(keys, lambda key: bool(country_named(key) or country_coded(key)))
    if _COUNTRY_FIELDS.search(name):
        return known > 0 or any(country_named(text_key(item.split(",")[0])) for item in items)
    named = _share(keys, lambda key: bool(country_named(key)))
    return named >= _MOST or (known >= _NEARLY_ALL and len(keys) >= _ENOUGH)


def _is_time_field(name: str, items: Sequence[str]) -> bool:
    numbers = [item for item in items if item.isdecimal()]
    if len(numbers) >= _MOST * len(items) and not _TIME_FIELDS.search(name):
        years = _share(numbers, lambda digits: len(digits) == 4 and int(digits) in YEARS)
        if years < _NEARLY_ALL or len(numbers) < _ENOUGH:
            return False
    scans = [scan for scan in map(scan_moment, items) if scan and (not scan.left or says_no_value(scan.left))]
    return len(scans) >= _MOST * len(items)


def _are_identifiers(items: Sequence[str]) -> bool:
    digits = [item for item in items if item.isdecimal()]
    if len(digits) >= _MOST * len(items):
        lengths = set(map(len, digits))
        serial = len(digits) >= _ENOUGH and len(lengths) == 1 and min(lengths) >= _SERIAL_DIGITS
        if serial and _share(digits, lambda text: text.endswith("00")) < _SHARE_PADDED:
            return True
        if _share(digits, lambda text: len(text) > 1 and text[0] == "0") >= _SHARE_PADDED:
            return True
    return _share(items, lambda text: bool(isbn_key(text) or address_key(text))) >= _MOST


def _is_person_field(name: str, items: Sequence[str]) -> bool:
    if _PERSON_FIELDS.search(name):
        return _share(items, lambda text: text[0].isalpha() and not address_key(text)) >= _MOST
    shaped = [item for item in items if _is_name_shaped(words(item))]
    if _PLACE_FIELDS.search(name) or len(shaped) < _MOST * len(items):
        return False
    return sum(map(_shows_person, shaped)) >= _SHARE_NAMED * len(items)


def _is_name_shaped(found: Sequence[str]) -> bool:
    return len(found) <= _LONGEST_NAME_LIST and _NOT_OF_PEOPLE.isdisjoint(found) and "".join(found).isalpha()


def _shows_person(text: str) -> bool:
    found = words(text)
    return len(found) > 1 and (not GIVEN_NAMES.isdisjoint(found[:2]) or bool(_INITIAL.search(text)))


def _separators(name: str, samples: Sequence[str]) -> str:
    if _PLACE_FIELDS.search(name):
        return ""
    return "".join(
        mark for mark in ",/" if lists_with(mark, samples) or (mark == "," and _LIST_FIELDS.search(name))
    )


def _pads_years(samples: Sequence[str]) -> bool:
    dates = [scan.moment for scan in map(scan_moment, samples) if scan and scan.moment.day]
    return len(dates) > 1 and sum(moment.month == moment.day == 1 for moment in dates) >= _NEARLY_ALL * len(
        dates
    )


def _share(items: Sequence[str], holds: Callable[[str], bool]) -> float:
    return sum(map(holds, items)) / max(len(items), 1)


def _majority(votes: Iterable[bool | None], default: bool | None) -> bool | None:
    lead = sum(1 if vote else -1 for vote in votes if vote is not None)
    return lead > 0 if lead else default
