"""Countries by name and ISO 3166 code."""

from functools import cache

from kgfusion.values.text import text_key

# Everyday names that ISO 3166 lacks. The first of each is the country's key.
_EVERYDAY_NAMES = {
    "US": "united states|usa|us|united states america",
    "GB": "united kingdom|uk|great britain|britain",
    "AE": "united arab emirates|uae",
    "BN": "brunei",
    "CD": "dr congo|drc|democratic republic of the congo|congo kinshasa",
    "CG": "congo|congo brazzaville",
    "CI": "ivory coast",
    "CN": "china|prc|mainland china",
    "CV": "cape verde",
    "DE": "germany|deutschland",
    "ES": "spain|espana",
    "IE": "ireland|republic of ireland",
    "KR": "south korea|republic of korea|korea south",
    "MM": "myanmar|burma",
    "MO": "macau",
    "NL": "netherlands|holland",
    "PS": "palestine",
    "RU": "russia",
    "SZ": "eswatini|swaziland",
    "TL": "east timor",
    "TR": "turkey",
    "VA": "vatican city|vatican|holy see",
}


def country_named(key: str) -> str | None:
    """The key of the country that a `text_key` names in words."""
    return _tables()[0].get(key.removeprefix("the "))


def country_coded(key: str) -> str | None:
    """The key of the country with this two- or three-letter code, given in lower case."""
    return _tables()[1].get(key)


@cache
def _tables() -> tuple[dict[str, str], dict[str, str]]:
    import pycountry

    names: dict[str, str] = {}
    codes: dict[str, str] = {}
    for country in pycountry.countries:
        official = (getattr(country, field, "") for field in ("common_name", "name", "official_name"))
        spellings = [*_EVERYDAY_NAMES.get(country.alpha_2, "").split("|"), *official]
        known = [text_key(spelling).removeprefix("the ") for spelling in spellings if spelling]
        names |= dict.fromkeys(known, known[0])
        codes |= dict.fromkeys((country.alpha_2.lower(), country.alpha_3.lower()), known[0])
    return names, codes
