from collections.abc import Sequence
from typing import NoReturn

import pytest

from benchmarks.relation_names import read_pairs
from kgfusion.encoding.encoder import DEFAULT_MODEL, load_encoder
from kgfusion.matching.relation_names import SAME_RELATION, lexical_score, relation_key, relation_scores

encode = load_encoder(DEFAULT_MODEL).encode


def no_model(texts: Sequence[str]) -> NoReturn:
    pytest.fail(f"The model was asked about {texts}")


@pytest.mark.parametrize(
    ("key", "names"),
    [
        (
            "director",
            ["Director(s)", "directors", "directed_by", "directedBy", "director_name", "hasDirector"],
        ),
        ("isbn", ["ISBN", "isbn_no", "ISBNs", "ISBN #", "isbnNumber"]),
        ("city", ["cityName", "Cities", "name of the city", " CITY "]),
        ("birth date", ["dateOfBirth", "birth-date", "BIRTH_DATE"]),
        ("page count", ["numberOfPages", "num_pages", "No. of pages", "page_count"]),
        ("population 2000", ["Population2000", "population (2000)"]),
        ("address.postal code", ["address.postalCode", "Addresses.postal_code"]),
        ("annee de sortie", ["Année de sortie", "annéeDeSortie"]),
        ("出生日期", ["出生日期"]),
        ("город", ["Город"]),
        ("name", ["name", "Names"]),
        ("?", [" ? "]),
        ("", [""]),
    ],
)
def test_spellings_share_a_key(key: str, names: list[str]) -> None:
    assert {relation_key(name) for name in names} == {key}


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Population2000", "Population2006"),
        ("departure gate", "gate"),
        ("name", "first name"),
        ("family", "family name"),
        ("employer", "employee"),
        ("employees", "employee number"),
        ("influenced", "influencedBy"),
        ("parent", "parent of"),
        ("address.city", "city"),
        ("growth", "growth %"),
    ],
)
def test_different_relations_keep_different_keys(a: str, b: str) -> None:
    assert relation_key(a) != relation_key(b)


@pytest.mark.parametrize(
    ("asked", "field"),
    [
        ("author", "writtenBy"),
        ("author", "creator"),
        ("auther", "writer"),
        ("town", "locality"),
        ("born", "dob"),
        ("birthdate", "date of birth"),
        ("established", "founding year"),
        ("year", "release_year"),
        ("actual departure", "act_dep_time"),
        ("GDP", "gross domestic product"),
        ("weight", "wght_kg"),
    ],
)
def test_words_alone_find_the_field(asked: str, field: str) -> None:
    match, other = relation_scores(asked, [field, "shelf mark"], no_model)
    assert 0.7 <= match < 1
    assert other == 0


@pytest.mark.parametrize(
    ("asked", "field"),
    [
        ("actual departure", "scheduled departure"),
        ("birth date", "death date"),
        ("birth date", "birth place"),
        ("author", "publisher"),
        ("author", "founder"),
        ("director", "producer"),
        ("director", "art director"),
        ("father", "mother"),
        ("husband", "wife"),
        ("pilot", "flight"),
        ("city", "country"),
        ("revenue", "profit"),
        ("Population2000", "Population2006"),
        ("influenced", "influencedBy"),
        ("usd to eur", "eur to usd"),
        ("inflow", "outflow"),
        ("name", "author.name"),
        ("city", "birth.city"),
        ("address", "ip address"),
        ("funding", "founded"),
    ],
)
def test_lookalikes_do_not_match(asked: str, field: str) -> None:
    assert relation_scores(asked, [field], encode)[0] < SAME_RELATION


def test_the_model_finds_synonyms_that_the_thesaurus_lacks() -> None:
    assert lexical_score("lawyer", "attorney") == 0
    attorney, judge = relation_scores("lawyer", ["attorney", "judge"], encode)
    assert attorney >= SAME_RELATION > judge


def test_a_direct_field_comes_before_the_end_of_a_path() -> None:
    assert relation_scores("city", ["City", "venue.city", "town"], no_model) == [1, 0.95, 0.9]


def test_a_narrower_field_answers_only_if_it_has_no_rival() -> None:
    assert relation_scores("gate", ["Departure gate", "flight"], no_model)[0] >= SAME_RELATION
    assert max(relation_scores("gate", ["Departure gate", "Arrival gate"], encode)) < SAME_RELATION
    assert max(relation_scores("population", ["Population2000", "Population2006"], encode)) < SAME_RELATION


def test_fields_that_do_not_match_rank_as_hints() -> None:
    isbn, birth, height = relation_scores("death date", ["isbn", "birth date", "height"], encode)
    assert SAME_RELATION > birth > max(isbn, height)


def test_odd_names_are_scored_without_failing() -> None:
    names = ["", "...", "by", "of", "the", "#", "1.5", "a.b.c", "is of by", "date " * 500]
    for asked in names:
        assert relation_scores(asked, names, no_model)[names.index(asked)] == 1
        assert relation_scores(asked, ["author"], encode)[0] < SAME_RELATION
    assert relation_scores("author", [], no_model) == []


@pytest.mark.parametrize(
    ("split", "precision", "recall"), [("development", 0.98, 0.88), ("held-out", 0.95, 0.65)]
)
def test_model_labelled_pairs(split: str, precision: float, recall: float) -> None:
    pairs = read_pairs(split)
    matched = [p.same for p in pairs if relation_scores(p.asked, [p.field], encode)[0] >= SAME_RELATION]
    assert sum(matched) / len(matched) >= precision
    assert sum(matched) / sum(pair.same for pair in pairs) >= recall
