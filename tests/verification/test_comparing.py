import pytest

from kgfusion.values.style import Kind, Style
from kgfusion.verification.comparing import Fit, fit


@pytest.mark.parametrize(
    ("stated", "known", "kind", "expected"),
    [
        ("1998", "1998-05-04", Kind.TIME, True),
        ("4 May 1998", "1998", Kind.TIME, None),
        ("5 May 1998", "1998-05-04", Kind.TIME, False),
        ("15.2 million", "15234000", Kind.NUMBER, True),
        ("3 million", "2100000", Kind.NUMBER, False),
        ("360", "356", Kind.NUMBER, False),
        ("about 360", "356", Kind.NUMBER, True),
        ("about 1990", "1998", Kind.NUMBER, None),
        ("2.8 km", "2776.0 (metres)", Kind.TEXT, True),
        ("3.5 km", "2776.0 (metres)", Kind.TEXT, False),
        ("2 hours", "112", Kind.NUMBER, None),
        ("-4", "4.2", Kind.NUMBER, False),
        ("$5", "€5", Kind.NUMBER, None),
        ("Portland", "Portland, Oregon", Kind.TEXT, True),
        ("Portland, Maine", "Portland, Oregon", Kind.TEXT, None),
        ("Dutch", "Netherlands", Kind.TEXT, True),
        ("Apollo 12", "Apollo 11", Kind.TEXT, False),
        ("Okafor", "Maren Okafor", Kind.PERSON, True),
        ("Chris Nolan", "Christopher Nolan", Kind.PERSON, True),
        ("Daniela Roe", "Daniel Roe", Kind.PERSON, None),
        ("Ethan Coen", "Joel Coen", Kind.PERSON, False),
    ],
)
def test_a_value_is_true_false_or_left_open(
    stated: str, known: str, kind: Kind, expected: bool | None
) -> None:
    meaning = {Fit.SAME: True, Fit.IMPLIED: True, Fit.NEAR: None, Fit.DIFFERENT: False}
    assert meaning[fit(stated, known, Style(kind))] is expected
