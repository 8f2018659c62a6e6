import pytest

from kgfusion.values.placeholders import is_placeholder, says_no_value


@pytest.mark.parametrize(
    "text",
    ["", " - ", "??", "N/A", "NA", "null", "Unknown", "(not available)", "et al.", "TBA", "&nbsp;", "NaN"],
)
def test_placeholders(text: str) -> None:
    assert is_placeholder(text)


@pytest.mark.parametrize(
    "text", ["0", "Nan", "No", "Unknown Pleasures", "Not Fade Away", "+", "Contact Sports"]
)
def test_values(text: str) -> None:
    assert not is_placeholder(text)


def test_na_is_a_value_among_short_codes() -> None:
    assert not is_placeholder("NA", short_codes=True)
    assert is_placeholder("N/A", short_codes=True)


def test_a_referral_is_no_number() -> None:
    assert says_no_value("Call for price")
    assert not says_no_value("Cancelled")
