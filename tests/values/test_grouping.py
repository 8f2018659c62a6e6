import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kgfusion.values.grouping import Grouping, group
from kgfusion.values.style import Kind, Style


def grouped(kind: Kind, *texts: str) -> Grouping:
    return group([(text, Style(kind)) for text in texts])


def per_cell(grouping: Grouping) -> list[list[str]]:
    return [[grouping.values[i].text for i in given] for given in grouping.members]


@pytest.mark.parametrize(
    ("kind", "texts", "best"),
    [
        (Kind.PERSON, ["Reyes", "Reyes", "O. Reyes", "REYES, OMAR", "Omar Reyes"], "Omar Reyes"),
        (Kind.PERSON, ["Ren&eacute;e Roy", "Renee Roy", "Renée Roy"], "Renée Roy"),
        (Kind.PERSON, ["Berg, Ida", "Ida Berg"], "Ida Berg"),
        (Kind.PERSON, ["Lund-Reyes", "Lund-Reyes", "Mei Lund-Reyes"], "Mei Lund-Reyes"),
        (Kind.PERSON, ["Alex", "er", "Alexander Berg"], "Alexander Berg"),
        (Kind.PERSON, ["Sammy Hart", "Samuel Hart"], "Samuel Hart"),
        (Kind.PERSON, ["Mei Lindqvist", "Lindquist, Mei", "Lindquist"], "Lindquist, Mei"),
        (Kind.TIME, ["23 June 1984", "06/23/1984", "1984-06-23", "June 1984", "1984"], "1984-06-23"),
        (Kind.TIME, ["1984-01-01", "1984"], "1984"),
        (Kind.TIME, ["5:05 PM", "Jun 23 17:05", "1984-06-23 17:05 EDT"], "1984-06-23 17:05 EDT"),
        (Kind.TIME, ["1984-06-23T21:05Z", "1984-06-23T21:05Z", "1984-06-23 17:05 EDT"], "1984-06-23T21:05Z"),
        (Kind.TIME, ["03/04/2020", "3 April 2020", "3 April 2020"], "3 April 2020"),
        (Kind.NUMBER, ["1200000", "1,200,000", "1.2 million"], "1,200,000"),
        (Kind.NUMBER, ["120", "2 h", "120 min"], "120 min"),
        (Kind.COUNTRY, ["DE", "DEU", "Germany"], "Germany"),
        (Kind.BOOLEAN, ["1", "Y", "True"], "True"),
        (Kind.TEXT, ["Berg, Ida", "Ida Berg", "Ida Berg"], "Ida Berg"),
        (Kind.TEXT, ["USA", "United States"], "United States"),
    ],
)
def test_spellings_of_one_value(kind: Kind, texts: list[str], best: str) -> None:
    assert per_cell(grouped(kind, *texts)) == [[best]] * len(texts)


@pytest.mark.parametrize(
    ("kind", "texts"),
    [
        (Kind.PERSON, ["Omar Reyes", "Olga Reyes", "O. Reyes"]),
        (Kind.PERSON, ["Omar A. Reyes", "Omar B. Reyes"]),
        (Kind.PERSON, ["George W. Bush", "George H. W. Bush"]),
        (Kind.PERSON, ["John Hansen", "John Hanson"]),
        (Kind.PERSON, ["Rajesh Kumar", "Ramesh Kumar"]),
        (Kind.PERSON, ["Zhang Xiaoming", "Zhang Xiaoping"]),
        (Kind.TIME, ["01/02/2024", "2 January 2024", "1 February 2024"]),
        (Kind.TIME, ["01/02/2024", "02/01/2024"]),
        (Kind.TIME, ["45324", "2024-02-01"]),
        (Kind.NUMBER, ["1.234", "1234", "1.2340"]),
        (Kind.NUMBER, ["(1,234.50)", "1234.5"]),
        (Kind.TEXT, ["Austria", "Australia"]),
        (Kind.TEXT, ["C", "C++", "C#"]),
        (Kind.TEXT, ["Portland, Oregon", "Portland, Maine", "Portland", "Oregon"]),
        (Kind.NUMBER, ["9223372036854775809", "9223372036854775808"]),
        (Kind.NUMBER, ["$5", "€5", "5"]),
        (Kind.TIME, ["1984-06-23", "1984-07-01", "1984"]),
        (Kind.TIME, ["1984-06-23 17:05Z", "1984-06-23 17:05 EDT"]),
    ],
)
def test_different_values_stay_apart(kind: Kind, texts: list[str]) -> None:
    grouping = grouped(kind, *texts)
    assert per_cell(grouping) == [[text] for text in texts]
    assert len({value.key for value in grouping.values}) == len(texts)


def test_similar_names_in_one_list_are_two_people() -> None:
    assert len(grouped(Kind.PERSON, "Mei Lindqvist", "Mei Lindquist").values) == 1
    assert len(grouped(Kind.PERSON, "Mei Lindqvist; Mei Lindquist", "Mei Lindqvist").values) == 2


def test_similar_names_in_one_record_are_two_people() -> None:
    cells = [(text, Style(Kind.PERSON)) for text in ("Mei Lindqvist", "Mei Lindquist")]
    assert len(group(cells, ["a", "a"]).values) == 2
    assert len(group(cells, ["a", "b"]).values) == 1


@pytest.mark.parametrize(
    "listed", ["Bill Hart; William Hart", "Matt Hart; Matthew Hart", "Ida Hart; Ida May Hart"]
)
def test_a_list_may_repeat_a_name_in_short(listed: str) -> None:
    assert len(grouped(Kind.PERSON, listed).values) == 1


@pytest.mark.parametrize("broken", ["reyes tove lund", "Reyes, Tove Lund", "tove lund mei"])
def test_half_a_name_is_parted_from_a_whole_one(broken: str) -> None:
    grouping = grouped(Kind.PERSON, broken, "Tove Reyes", "Mei Lund", "Lund")
    assert len(grouping.values) == len(grouping.members[0]) == 2


def test_a_middle_name_is_not_half_of_another_name() -> None:
    assert len(grouped(Kind.PERSON, "Mary Jane Hart", "Jane Hart", "Mary Lund", "Lund").members[0]) == 1
    assert len(grouped(Kind.PERSON, "Tove Reyes Lund", "Tove Reyes", "Mei Lund").members[0]) == 1


@pytest.mark.parametrize(
    "run",
    ["tove reyes mei lund", "reyes tove k. lund mei", "REYES, TOVELUND, MEI", "Reyes, Lund", "Reyes & Lund"],
)
def test_other_claims_split_a_run_of_names(run: str) -> None:
    assert per_cell(grouped(Kind.PERSON, run, "Tove K. Reyes", "Mei Lund"))[0] == [
        "Tove K. Reyes",
        "Mei Lund",
    ]


def test_one_known_name_frees_the_other() -> None:
    assert per_cell(grouped(Kind.PERSON, "tove reyes mei lund", "Mei Lund"))[0] == ["tove reyes", "Mei Lund"]


def test_a_long_name_is_not_a_run() -> None:
    assert len(grouped(Kind.PERSON, "José Luis Reyes Silva").values) == 1
    assert len(grouped(Kind.PERSON, "Lund, Tove K.", "Lund Tove K", "Lund").values) == 1


def test_another_list_shows_that_a_comma_separates() -> None:
    assert per_cell(grouped(Kind.TEXT, "oak, ash", "ash|oak")) == [["oak", "ash"], ["ash", "oak"]]


def test_fields_of_different_kinds_meet() -> None:
    assert group([("O. Reyes", Style(Kind.PERSON)), ("Omar Reyes", Style())]).members == ((0,), (0,))
    assert group([("1984", Style(Kind.NUMBER)), ("23 June 1984", Style(Kind.TIME))]).members == ((0,), (0,))
    assert group([("NO", Style(Kind.CODE)), ("Norway", Style(Kind.COUNTRY))]).members == ((0,), (0,))


def test_placeholders_and_empty_items_give_nothing() -> None:
    assert grouped(Kind.TEXT, "Unknown", "-") == Grouping((), ((), ()), {})
    assert group([]) == Grouping((), (), {})


def test_a_key_does_not_depend_on_the_spelling_that_won() -> None:
    assert {grouped(Kind.PERSON, text).values[0].key for text in ("Lund, Mei T.", "Mei Lund")} == {"lund mei"}


FRAGMENTS = [
    *[
        "Omar",
        "Reyes",
        "Lund",
        "MEI",
        "O.",
        "van",
        "Jr.",
        "and",
        "Press",
        "et",
        "al.",
        "(Author)",
        "June",
        "1984",
        "03/04/2020",
        "5:05",
        "pm",
        "1,250",
        "0",
        "km",
    ],
    *[
        "million",
        "$",
        "%",
        "Peru",
        "NA",
        "yes",
        "&amp;",
        "&eacute;",
        "é",
        "²",
        "٣",
        "李",
        "_",
        "-",
        ":",
        "(",
        ")",
        "'",
        '"',
        ".",
        "http://a.org",
    ],
    *(" ", " ", " ", ", ", ", ", "; ", "/", "|"),
]
CELLS = st.tuples(
    st.lists(st.sampled_from(FRAGMENTS), max_size=7).map("".join) | st.text(max_size=12),
    st.sampled_from(Kind).map(Style),
)


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(st.lists(CELLS, max_size=6))
def test_any_item_gives_verbatim_values_whatever_its_order(cells: list[tuple[str, Style]]) -> None:
    grouping = group(cells)
    assert per_cell(group(cells[::-1]))[::-1] == per_cell(grouping)
    assert len({value.key for value in grouping.values}) == len(grouping.values)
    for place, value in enumerate(grouping.values):
        assert value.text == value.text.strip() != ""
        assert any(
            value.text in text
            for (text, _), given in zip(cells, grouping.members, strict=True)
            if place in given
        )
    assert all(claimed != true and 0 < degree <= 1 for (claimed, true), degree in grouping.support.items())
