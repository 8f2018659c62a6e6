import json
from dataclasses import asdict

import pytest

from kgfusion.values.style import Kind, Style, infer_style, refine_style


@pytest.mark.parametrize(
    ("name", "samples", "kind"),
    [
        ("writtenBy", ["Ida Berg"], Kind.PERSON),
        ("c3", ["Omar Reyes", "Lund, M.", "Ida Berg"], Kind.PERSON),
        ("c3", ["San Jose, Costa Rica", "Oslo"], Kind.TEXT),
        ("title", ["Salt Roads", "The Tide Tables"], Kind.TEXT),
        ("c3", ["1,200", "35", "n/a"], Kind.NUMBER),
        ("c3", ["5 km", "800 m"], Kind.NUMBER),
        ("label", ["0", "1"], Kind.NUMBER),
        ("year", ["1984"], Kind.TIME),
        ("c3", ["23 June 1984", "5:05 pm"], Kind.TIME),
        ("c3", ["0870", "4012"], Kind.CODE),
        ("zip", ["97201"], Kind.CODE),
        ("c3", ["A12", "B7"], Kind.CODE),
        ("country", ["DE"], Kind.COUNTRY),
        ("c3", ["Peru", "Norway"], Kind.COUNTRY),
        ("state", ["CA", "DE", "OR", "TX", "NY", "GA"], Kind.CODE),
        ("c3", ["Yes", "no"], Kind.BOOLEAN),
        ("c3", [], Kind.TEXT),
    ],
)
def test_kinds(name: str, samples: list[str], kind: Kind) -> None:
    assert infer_style(name, samples).kind is kind


def test_commas_join_lists_only_where_items_change_places() -> None:
    assert infer_style("c3", ["oak, ash", "ash, elm", "elm, oak", "ash"]).separators == ","
    assert infer_style("c3", ["Portland, Oregon", "Salem, Oregon", "Oregon"]).separators == ""


def test_conventions_of_a_field() -> None:
    assert infer_style("code", ["NA", "NO", "PE"]).short_codes
    assert not infer_style("size", ["NA", "S", "M"]).short_codes
    assert infer_style("c3", ["1931-01-01", "1984-01-01"]).padded_years
    assert infer_style("c3", ["5m", "3.4bn"]).millions


def test_each_source_shows_its_own_order_and_mark() -> None:
    dates = infer_style("born", ["06/23/1984", "03/04/1990"])
    assert dates.day_first is False
    assert refine_style(dates, ["23/06/1984"]).day_first is True
    assert refine_style(dates, ["03/04/1990"]) == dates
    assert refine_style(Style(Kind.NUMBER), ["1.250", "12,5"]).decimal_comma is True


def test_a_style_survives_json() -> None:
    style = Style(Kind.TIME, day_first=True, separators=",")
    again = Style(**json.loads(json.dumps(asdict(style))))
    assert (again, hash(again)) == (style, hash(style))
    assert again.kind is Kind.TIME


def test_round_thousands_beside_bare_numbers_show_that_points_group() -> None:
    assert infer_style("staff", ["1.200", "35", "15.000"]).decimal_comma is True
    assert infer_style("mass", ["1.200", "35.000"]).decimal_comma is None
    assert infer_style("mass", ["1.200", "35", "0.5"]).decimal_comma is False
