import pytest

from kgfusion.matching.names import embedded_text, index_keys, parse


def test_a_name_is_read_into_its_parts() -> None:
    name = parse("Long Winter, The: A Memoir, 2nd Edition (1998) (Paperback)")
    assert (name.article, name.head, name.subtitle) == ("the", ("long", "winter"), ("a", "memoir"))
    assert name.qualifier == {"1998"}


def test_stacked_legal_forms_all_come_off() -> None:
    name = parse("Tidewerk GmbH & Co. KG")
    assert (name.head, name.legal_form) == (("tidewerk",), "kg")


@pytest.mark.parametrize(
    ("asked", "stored"),
    [
        ("Ida Berg", "Berg, Ida"),
        ("Harbor Lights", "Harbor Lights: A History of the Coast"),
        ("The Long Winter", "Ida Berg's The Long Winter"),
        ("WHO", "World Health Organization (WHO)"),
        ("東京", "Tokyo (東京)"),
        ("Der lange Winter", "Long Winter, The ( lange Winter, Der )"),
        ("Juergen Mueller", "Jürgen Müller"),
    ],
)
def test_keys_find_a_name_without_its_vector(asked: str, stored: str) -> None:
    assert set(index_keys(asked)) & set(index_keys(stored))


@pytest.mark.parametrize("text", ["Paris (Texas)", "Mercury (planet)", "Tide Hall (Lafayette, LA)"])
def test_a_place_or_kind_in_brackets_is_no_alias(text: str) -> None:
    assert parse(text).aliases == ()


@pytest.mark.parametrize("text", ["AB-1234", "1984", "word " * 100])
def test_codes_numbers_and_prose_are_not_embedded(text: str) -> None:
    assert embedded_text(text) == ""


@pytest.mark.parametrize("text", ["", "()", "(aka )", "'s", "株式会社", "Co.", ": ,"])
def test_any_text_has_a_key(text: str) -> None:
    assert index_keys(text)
