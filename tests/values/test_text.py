import pytest

from kgfusion.values.text import decoded, fold, masked, text_key, trimmed, words


@pytest.mark.parametrize(
    ("text", "folded"),
    [
        ("Caf&eacute; S&amp;uuml;d", "cafe sud"),
        ("Łódź Straße Ørsted", "lodz strasse orsted"),
        ("Tide™ &amp;amp; Time", "tide & time"),
        ("Ἀθῆναι", "αθηναι"),
        ("Йошкар-Ола", "йошкар-ола"),
        ("がっこう", "がっこう"),
        ("서울", "서울"),
    ],
)
def test_fold(text: str, folded: str) -> None:
    assert fold(text) == folded


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("O’Neil's C++ and C#, 2nd ed.", ["oneils", "c++", "and", "c#", "2nd", "ed"]),
        ("salt+pepper snake_case", ["salt", "pepper", "snake", "case"]),
        ("नई दिल्ली", ["नई", "दिल्ली"]),
        ("Él y C++", ["el", "y", "c++"]),
    ],
)
def test_words(text: str, expected: list[str]) -> None:
    assert words(text) == expected


def test_a_query_string_is_not_an_entity() -> None:
    assert decoded("/a?b=1&copy=2") == "/a?b=1&copy=2"


def test_masking_keeps_offsets_and_hides_semicolons() -> None:
    text = "Ren&eacute;e; Omar"
    assert masked(text).index(";") == text.rindex(";")


def test_keys_ignore_punctuation_but_keep_signs() -> None:
    assert text_key("U.S.A.") == text_key("usa")
    assert text_key("Salt & Pepper") == text_key("salt and pepper")
    assert len({text_key(text) for text in ("A", "A+", "A-", "<5", ">5", "★★", "★★★")}) == 7


def test_trimming_removes_spelled_out_space() -> None:
    assert trimmed("&nbsp;Ida Berg\\t \\t") == "Ida Berg"
    assert trimmed("\\t\\nIda Berg\\r\\n") == "Ida Berg"
    for path in ("C:\\n", "\\temp", "\\\\host\\share\\t", "..\\t", "\\t\\data"):
        assert trimmed(path) == path
