"""What a field's name says about its part in a record, in the languages that files commonly come in."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

_CACHED_NAMES = 4096
"""More field names, and sets of them, than a file has unless its keys are data."""


@lru_cache(_CACHED_NAMES)
def words(field: str) -> tuple[str, ...]:
    """The words of a name, in lower case and without accents: `releaseYear` gives `release`, `year`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", field.replace("(s)", ""))
    plain = "".join(c for c in unicodedata.normalize("NFKD", spaced) if not unicodedata.combining(c))
    return tuple(re.findall(r"[^\W_]+", plain.casefold()))


def _vocabulary(text: str) -> frozenset[str]:
    return frozenset("".join(words(word)) for word in text.split())


NAMES = _vocabulary(
    "name fullname displayname commonname officialname legalname preflabel nm nom nombre nome naam navn namn "
    "nimi nazwa název név nume naziv adı isim nama bezeichnung denominación denominazione "
    "название наименование имя назва фио όνομα ονομασία שם اسم الاسم نام नाम "
    "名称 名稱 名前 姓名 氏名 이름 명칭"
)
TITLES = _vocabulary(
    "title headline titel titre título titolo tytuł tittel otsikko başlık judul заголовок τίτλος "
    "标题 標題 书名 題名 タイトル 제목"
)
LABELS = _vocabulary("label caption libellé")
THINGS = _vocabulary(
    "entity subject item company organization organisation business institution product article part model "
    "person player employee student film movie book song album game show station school hotel restaurant "
    "club university museum airline airport ship building planet "
    "team species drug event project firma unternehmen produkt artikel entreprise société produit empresa "
    "producto produto azienda prodotto bedrijf компания товар 公司 会社名"
)
"""Kinds of thing that a table is usually about."""
IDENTIFIERS = _vocabulary("id identifier key code no nr number sku isbn issn ean doi uuid symbol ticker")
ATTRIBUTES = _vocabulary(
    "author authors writer creator director directors directed founder founders publisher owner manager ceo "
    "contact description summary note notes comment comments remarks address street type category genre "
    "nickname alias aka former previous maiden parent coach captain capital "
    "status date time url email phone job file autor auteur beschreibung adresse descripción dirección"
)
"""Fields that say something about a thing, however distinct their values are."""
GIVEN_NAMES = _vocabulary(
    "firstname givenname forename first fname namefirst namegiven vorname prénom voornaam"
)
FAMILY_NAMES = _vocabulary(
    "lastname familyname surname last lname namelast namefamily nachname familienname nom "
    "nomdefamille achternaam"
)

TOTALS = _vocabulary("total totals grandtotal sum summe gesamt totale totaal razem итого всего 合计 合計")
"""How a sheet labels the row that adds up the others."""

ENVELOPES = frozenset(
    {"data", "docs", "entries", "entry", "features", "hits", "item", "items", "list", "payload", "record"}
    | {"records", "response", "result", "results", "row", "rows", "value", "values", "@graph"}
)
"""Names under which a document keeps its records."""
METADATA = frozenset({"head", "header", "links", "meta", "metadata", "pagination", "paging"})
"""Names under which an envelope describes itself."""
BODIES = frozenset({"_source", "attributes", "data", "fields", "node", "properties"})
"""Names under which a record keeps its own fields, as in GeoJSON and JSON:API."""


@lru_cache(_CACHED_NAMES)
def own_name(fields: tuple[str, ...]) -> str | None:
    """The field that says outright that it is the name, if any."""
    for vocabulary in (NAMES, TITLES, LABELS):
        if (field := first_among(fields, vocabulary)) is not None:
            return field
    return None


def suggests_record(fields: tuple[str, ...]) -> bool:
    """Whether one of the fields is likely to name a thing."""
    return own_name(fields) is not None or first_among(fields, THINGS - ENVELOPES) is not None


def first_among(fields: Iterable[str], vocabulary: frozenset[str]) -> str | None:
    return next((field for field in fields if "".join(words(field)) in vocabulary), None)


def find(wanted: str, fields: Iterable[str]) -> str | None:
    """The field that a user means by `wanted`: the one spelled so, or else so in another case."""
    alike = [field for field in fields if field.casefold() == wanted.strip().casefold()]
    return wanted if wanted in alike else next(iter(alike), None)
