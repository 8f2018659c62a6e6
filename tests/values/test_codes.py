import pytest

from kgfusion.values.codes import code_key, isbn_key


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("0-306-40615-2", "ISBN 978-0-306-40615-7"),
        ("https://www.Example.org/Tide%20Tables/", "example.org/Tide%20Tables"),
        ("https://doi.org/10.1000/ABC", "doi:10.1000/abc"),
        ("mailto:Ida@example.org", "ida@example.org"),
        ("C-37", "c37"),
        ("(555) 010-2233", "555 010 2233"),
    ],
)
def test_one_identifier(a: str, b: str) -> None:
    assert code_key(a) == code_key(b)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("A12", "A13"),
        ("0870", "870"),
        ("1-23", "12-3"),
        ("1.10", "1.1"),
        ("http://a.org/X", "http://a.org/x"),
    ],
)
def test_two_identifiers(a: str, b: str) -> None:
    assert code_key(a) != code_key(b)


def test_an_isbn_needs_its_check_digit() -> None:
    assert isbn_key("080442957X") == "9780804429573"
    assert isbn_key("0804429571") is None
