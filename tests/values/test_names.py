import pytest

from kgfusion.values.name_lists import mentions, name_of
from kgfusion.values.names import same_person


def alike(a: str, b: str) -> tuple[bool, bool]:
    first, second = (name_of(*mentions(text, {})) for text in (a, b))
    return same_person(first, second), same_person(second, first)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Omar Reyes", "REYES, OMAR"),
        ("Omar Reyes", "reyes omar t."),
        ("Omar Reyes", "Dr. O. Reyes (Author)"),
        ("Omar Reyes", "Omar Reyes, Jr."),
        ("Omar Reyes", "Reyes"),
        ("J.R. Lund", "Lund J R"),
        ("TK Lund", "Tove Karin Lund"),
        ("Bill Okafor", "William Okafor"),
        ("Tim Okafor", "Timothy Okafor"),
        ("Ida Lindqvist", "Ida Lindquist"),
        ("Min-jun Seo", "Seo Minjun"),
        ("Jan van der Berg", "Berg, Jan van der"),
    ],
)
def test_one_person(a: str, b: str) -> None:
    assert alike(a, b) == (True, True)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Ida Berg", "Ina Berg"),
        ("Ida Berg", "Ida Borg"),
        ("Harvey P. Lund", "Paul Lund"),
        ("Omar A. Reyes", "Omar B. Reyes"),
        ("Omar Reyes Jr.", "Omar Reyes Sr."),
        ("Mario Rossi", "Maria Rossi"),
        ("Daniel Lund", "Daniela Lund"),
        ("Omar Peters", "Omar Peterson"),
        ("Omar S. Reyes", "Omar Silva"),
        ("O. Reyes", "Omar R."),
    ],
)
def test_two_people(a: str, b: str) -> None:
    assert alike(a, b) == (False, False)
