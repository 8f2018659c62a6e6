import json

import pytest

from kgfusion.errors import InvalidRequestError, NotFoundError
from kgfusion.query.requests import Question
from kgfusion.query.results import Missing, Status
from tests.query.stores import table, word

HEADER = "title,year,director\n"
CRASH_1996, CRASH_2004 = "Crash,1996,David Cronenberg\n", "Crash,2004,Paul Haggis\n"
OTHERS = "Toy Story 2,1999,John Lasseter\nHeat,1995,\nAli,2001,Michael Mann\n"
FILMS = {"a.csv": HEADER + CRASH_1996 + CRASH_2004 + OTHERS, "b.csv": HEADER + CRASH_2004 + OTHERS}


def test_an_unknown_says_what_is_missing_and_offers_the_nearest(store):
    store.add(FILMS)
    for result, missing, hint in (
        (store.ask("Toy Story 3", "director"), Missing.ENTITY, "Toy Story 2"),
        (store.ask("Ali", "producer"), Missing.RELATION, "director"),
        (store.ask("Heat", "director"), Missing.VALUE, "year"),
        (store.ask("Ali", "year", producer="Michael Mann"), Missing.CONDITION, "director"),
    ):
        assert (result.status, result.answers, result.missing) == (Status.UNKNOWN, (), missing)
        assert result.hints[0] == hint


def test_namesakes_are_kept_apart_and_a_condition_picks_one(store):
    store.add(FILMS)
    result = store.ask("Crash", "director")
    assert (result.status, [a.value for a in result.answers + result.rejected]) == (
        Status.AMBIGUOUS,
        ["Paul Haggis"],
    )
    [other] = result.namesakes
    assert ("year", "1996") in other.facts
    picked = store.ask("Crash", "director", year="1996")
    assert (picked.status, picked.entity, picked.answers[0].value) == (
        Status.ANSWERED,
        other.entity,
        "David Cronenberg",
    )
    assert store.ask("Crash", "director", year="1980").missing is Missing.CONDITION


def test_a_condition_picks_a_row_of_a_table_with_one_for_each_year(store):
    rows = [
        (city, year, n * 1000 + year) for n, city in enumerate(("Lyon", "Graz"), 1) for year in (2010, 2020)
    ]
    store.add({"cities.csv": table("city,year,population", rows)})
    assert store.values("Lyon", "population", year="2020") == ["3020"]


def test_ids_outlive_new_files_new_namesakes_and_reloads(store):
    def ids(*years):
        return [store.ask("Crash", "director", year=year).entity.id for year in years]

    store.add({"first.csv": HEADER + CRASH_2004 + OTHERS})
    alone = ids("2004")
    store.add(FILMS)
    both = ids("2004", "1996")
    assert both[0] == alone[0] != both[1]
    store.add({"budgets.csv": f"budget,{HEADER}6,{CRASH_2004}9,{CRASH_1996}7,Ali,2001,Michael Mann"})
    store.add({"a.csv": HEADER + OTHERS + CRASH_2004 + CRASH_1996, "first.csv": HEADER + OTHERS + CRASH_2004})
    assert ids("2004", "1996") == both


def test_an_id_does_not_depend_on_the_spelling_asked(store):
    store.add({"a.csv": "name,city\nSiemens AG,Munich\n", "b.csv": "name,city\nSiemens,Munich\n"})
    assert store.ask("Siemens", "city").entity.id == store.ask("Siemens AG", "city").entity.id


def test_namesakes_that_no_single_fact_tells_apart_have_their_own_ids(store):
    rows = [("Ann Lee", word(a), word(10 + b), word(20 + (a + b) % 3)) for a in range(3) for b in range(3)]
    store.add({"a.csv": table("name,city,employer,school", rows)}, key="name")
    result = store.ask("Ann Lee", "city")
    ids = [result.entity.id, *(other.entity.id for other in result.namesakes)]
    assert len(set(ids)) == len(ids) > 3


def test_a_name_that_thousands_share_is_ambiguous_until_a_condition_picks_one(store):
    store.add({"a.csv": table("name,city,age", (("Ann Lee", word(n), n) for n in range(2000)))}, key="name")
    result = store.ask("Ann Lee", "age")
    assert result.status is Status.AMBIGUOUS
    assert result.answers[0].veracity < 0.01
    assert store.values("Ann Lee", "age", city=word(1500)) == ["1500"]


def test_a_tie_is_contested_and_a_source_filter_settles_it(store):
    store.add({"a.csv": "name,city\nAnn Lee,Leeds\n", "b.csv": "name,city\nAnn Lee,Graz\n"})
    assert store.ask("Ann Lee", "city").status is Status.CONTESTED
    with store.read() as view:
        only_b, no_source, no_name, broken = view.ask_many(
            [
                Question("Ann Lee", "city", sources=("b",)),
                Question("Ann Lee", "city", sources=("c",)),
                Question(" ", "city"),
                Question("x:\ud800", "city"),
            ]
        )
    assert ([a.value for a in only_b.answers], only_b.rejected) == (["Graz"], ())
    assert [type(e) for e in (no_source, no_name, broken)] == [NotFoundError, *[InvalidRequestError] * 2]


def test_ten_thousand_claims_on_one_question(store):
    rows = ((f"s{n}", "Ann Lee", "city", word(n) if n % 3 else "Leeds") for n in range(10_000))
    store.add({"claims.csv": table("source,entity,attribute,value", rows)})
    [answer] = store.ask("Ann Lee", "city").answers
    assert (answer.value, len(answer.evidence)) == ("Leeds", 3334)


@pytest.mark.parametrize(
    ("files", "missing"),
    [
        ({}, Missing.ENTITY),
        ({"a.csv": "name\nAnn Lee\n"}, Missing.RELATION),
        ({"a.csv": "name,age\nAnn Lee,N/A\n", "b.csv": "name,age\nAnn Lee,unknown\n"}, Missing.VALUE),
    ],
    ids=["empty store", "one column", "only placeholders"],
)
def test_a_store_with_next_to_nothing_answers_unknown(store, files, missing):
    store.add(files)
    assert store.ask("Ann Lee", "age").missing is missing
    assert store.solve(("?who", "age", "?age")) == []
    assert len(store.sources()) == len(files)


def test_a_nul_in_a_name_does_not_hide_its_record(store):
    text = json.dumps([{"name": "Ann Lee\0", "note": "a\0b"}, {"name": "Bo\0Lund", "note": "c"}])
    store.add({"a.json": text, "b.json": text})
    assert (store.values("Ann Lee", "note"), store.values("Bo Lund", "note")) == (["a\0b"], ["c"])


def test_rows_of_one_name_with_nothing_in_common_are_namesakes(store):
    store.add({"a.csv": "town,state\nSpringfield,Illinois\nSpringfield,Ohio\nSalem,Oregon\n"})
    result = store.ask("Springfield", "state")
    assert (result.status.name, result.namesakes[0].facts) == ("AMBIGUOUS", (("state", "Ohio"),))


def test_a_national_subsidiary_does_not_answer_for_its_parent(store):
    store.add({"a.csv": "company,city\nAmber Motors (GB) Plc,Epsom\nCedar Foods,Lima\n"})
    result = store.ask("Amber Motors", "city")
    assert (result.answers, result.hints[0]) == ((), "Amber Motors (GB) Plc")


def test_files_that_number_their_rows_differently_lose_no_trust(store):
    rows = range(80)
    store.add(
        {
            f"{name}.csv": "company,id,staff\n" + "".join(f"C-{n:04},{name}{n},{n * 37}\n" for n in rows)
            for name in "ab"
        }
    )
    assert min(source.trustworthiness for source in store.sources().values()) > 0.9


def test_a_sequel_by_the_same_director_is_another_film(store):
    others = "".join(f"Film {n},Person{n} Lund,{1950 + n}\n" for n in range(40))
    store.add(
        {
            "a.csv": f"title,director,year\nUndertow,Ida Berg,2006\n{others}",
            "b.csv": f"title,director,year\nUndertow: High Water,Ida Berg,2009\n{others}",
        }
    )
    result = store.ask("Undertow", "year")
    assert ([answer.value for answer in result.answers], result.rejected) == (["2006"], ())


def test_namesakes_lower_a_veracity_only_where_they_differ(store):
    rows = "Norway,2000,4491000,Europe\nNorway,2010,4889000,Europe\nPeru,2000,26460000,America\n"
    store.add({"a.csv": f"country,year,population,continent\n{rows}"})
    alone = store.ask("Peru", "continent").answers[0].veracity
    assert store.ask("Norway", "continent").answers[0].veracity == pytest.approx(alone)
    assert store.ask("Norway", "population").answers[0].veracity == pytest.approx(alone / 2)
