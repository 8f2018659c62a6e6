import pytest

from kgfusion.values.reading import read
from kgfusion.values.style import Kind, Style


def texts(cell: str, style: Style) -> list[str]:
    return [reading.text for reading in read(cell, style)]


@pytest.mark.parametrize(
    ("cell", "names"),
    [
        ("Reyes, Omar; Lund, Mei", ["Reyes, Omar", "Lund, Mei"]),
        ("Reyes, Omar T./ Lund, Mei.", ["Reyes, Omar T.", "Lund, Mei"]),
        ("Omar Reyes, Mei Lund and Ida Berg", ["Omar Reyes", "Mei Lund", "Ida Berg"]),
        ("Reyes, Omar, Lund, Mei", ["Reyes, Omar", "Lund, Mei"]),
        ("REYES, OMAR T. VAN DAM, MEI", ["REYES, OMAR T.", "VAN DAM, MEI"]),
        ("Reyes, OmarLund, Mei", ["Reyes, Omar", "Lund, Mei"]),
        ("Reyes, Omar T. (Author) Lund, Mei (Editor)", ["Reyes, Omar T.", "Lund, Mei"]),
        ("Edited by Dr. Ida Berg, Ph.D., et al.", ["Ida Berg"]),
        ("Omar Reyes, Jr., Mei McLund", ["Omar Reyes, Jr.", "Mei McLund"]),
        ("Ren&eacute;e Roy &amp; Ida Berg", ["Ren&eacute;e Roy", "Ida Berg"]),
        ("Reyes Silva, Ana Maria", ["Reyes Silva, Ana Maria"]),
        ("William (Bill) Okafor", ["William (Bill) Okafor"]),
        ("Berg, Ida, 1931-2004", ["Berg, Ida"]),
        ("Ida Berg, Tide Press", ["Ida Berg", "Tide Press"]),
        ("Ida Berg; Unknown", ["Ida Berg"]),
    ],
)
def test_lists_of_people(cell: str, names: list[str]) -> None:
    assert texts(cell, Style(Kind.PERSON)) == names


@pytest.mark.parametrize("kind", list(Kind))
@pytest.mark.parametrize("cell", ["Portland, Oregon", "Smith, Jones & Co", "AC/DC", '5" bolt', "-0012-11-29"])
def test_one_value_comes_back_unchanged_in_any_field(cell: str, kind: Kind) -> None:
    assert texts(f" {cell} ", Style(kind)) == [cell]


@pytest.mark.parametrize(
    "cell",
    [
        "She sails at dawn; he stays behind.",
        "A keeper tends the light for forty years; then the sea takes it",
        "Oak (seasoned; kiln dried)",
        "https://example.org/a;b|c",
        "Fish &amp; Chips",
    ],
)
def test_prose_brackets_and_addresses_are_not_lists(cell: str) -> None:
    assert texts(cell, Style()) == [cell]


def test_lists_of_text() -> None:
    assert texts("oak | ash;elm", Style()) == ["oak", "ash", "elm"]
    assert texts("['oak', \"ash\"]", Style()) == ["oak", "ash"]
    assert texts("oak, ash, and elm", Style(separators=",")) == ["oak", "ash", "elm"]


def test_lists_of_countries() -> None:
    assert [r.key for r in read("UK, Trinidad and Tobago / DEU", Style(Kind.COUNTRY))] == [
        "united kingdom",
        "trinidad and tobago",
        "germany",
    ]
    assert [r.key for r in read("Korea, Republic of", Style(Kind.COUNTRY))] == ["south korea"]


def test_a_dated_placeholder_is_no_value() -> None:
    assert texts("Jun 23 - Not Available", Style(Kind.TIME)) == []
