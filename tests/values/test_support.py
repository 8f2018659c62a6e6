import pytest

from kgfusion.values.grouping import group
from kgfusion.values.style import Kind, Style


def support(kind: Kind, *texts: str) -> dict[tuple[int, int], float]:
    return dict(group([(text, Style(kind)) for text in texts]).support)


def test_nearer_numbers_lend_more() -> None:
    found = support(Kind.NUMBER, "50,012", "50,113", "51,017", "90,001")
    assert found[0, 1] == found[1, 0] > found[0, 2] > 0
    assert not any(3 in pair for pair in found)


def test_a_rounded_number_bears_out_the_exact_one() -> None:
    assert support(Kind.NUMBER, "1.2 million", "1,244,567") == {(0, 1): 0.8}


def test_times_a_few_minutes_apart_on_one_day() -> None:
    found = support(Kind.TIME, "Jun 23 17:05", "Jun 23 17:07", "Jun 23 17:40", "Jun 24 17:06")
    assert found == pytest.approx({(0, 1): 0.573, (1, 0): 0.573}, abs=0.001)


def test_a_part_bears_out_the_whole() -> None:
    assert support(Kind.TEXT, "Portland, Oregon", "Portland", "Oregon") == {
        (1, 0): 0.8,
        (0, 1): 0.5,
        (2, 0): 0.5,
    }


def test_a_vague_value_bears_out_each_that_it_could_be() -> None:
    assert support(Kind.TIME, "1984", "1984-06-23", "1984-07-01") == {(0, 1): 0.5, (0, 2): 0.5}
    assert support(Kind.PERSON, "Reyes", "Omar Reyes", "Ana Reyes") == {(0, 1): 0.5, (0, 2): 0.5}


def test_a_qualified_code_bears_out_the_code() -> None:
    assert support(Kind.CODE, "Hall 2 - B7", "B7") == {(0, 1): 0.8}


@pytest.mark.parametrize(
    ("kind", "texts"),
    [
        (Kind.NUMBER, ["1984", "1985"]),
        (Kind.TIME, ["1984", "1985"]),
        (Kind.NUMBER, ["0", "1", "71", "72"]),
        (Kind.NUMBER, ["$500", "€501"]),
        (Kind.CODE, ["97201", "97202"]),
    ],
)
def test_years_labels_and_codes_lend_none(kind: Kind, texts: list[str]) -> None:
    assert support(kind, *texts) == {}


def test_support_stays_sparse() -> None:
    assert len(support(Kind.NUMBER, *map(str, range(500_000, 502_000)))) <= 12 * 2000
