"""What is learned of relations: alignment, lists, identifiers and places."""

import pytest

from tests.query.stores import table, word

NAMES = [word(n) for n in range(12)]


def column(header, value, names=NAMES):
    return table(f"name,{header}", ((name, value(NAMES.index(name))) for name in names))


def sources(result):
    return sorted(claim.source for answer in result.answers + result.rejected for claim in answer.evidence)


def test_fields_are_aligned_by_their_values_whatever_they_are_called(store):
    store.add(
        {
            "a.csv": column("city", lambda n: word(100 + n), NAMES[:-1]),
            "b.csv": column("col_7", lambda n: word(100 + n)),
            "c.csv": column("col_8", lambda n: word(200 + n)),
        }
    )
    assert sources(store.ask(NAMES[0], "city")) == ["a", "b"]
    assert store.values(NAMES[-1], "city") == [word(111)]


def test_yes_or_no_columns_that_happen_to_agree_are_not_aligned(store):
    store.add(
        {f"{name}.csv": column(name, lambda n: "yes" if n % 3 else "no") for name in ("retired", "vegan")}
    )
    assert sources(store.ask(NAMES[0], "vegan")) == ["vegan"]


def test_lists_are_learned_per_relation_and_can_be_overridden(store):
    def books(short):
        rows = (
            (name, ";".join(word(k + n) for k in (100, 200)[: 2 - short]), 1990 + n)
            for n, name in enumerate(NAMES)
        )
        return table("title,genre,year", rows)

    def multi_valued():
        return {name for name, relation in store.relations().items() if relation.multi_valued}

    store.add({"a.csv": books(False), "b.csv": books(False), "c.csv": books(True)})
    assert (multi_valued(), store.values(NAMES[0], "genre")) == ({"genre"}, [word(100), word(200)])
    assert store.sources()["c"].trustworthiness > 0.9
    store.set_multi_valued("genres", False)
    store.add({"c.csv": books(True)})
    assert (multi_valued(), store.values(NAMES[0], "genre")) == (set(), [word(100)])
    store.set_multi_valued("genre", None)
    assert multi_valued() == {"genre"}


def test_an_isbn_joins_titles_that_look_nothing_alike(store):
    store.add(
        {
            "a.csv": "title,isbn\nThe Stranger,978-0-679-72020-1\nEmma,978-0-14-143958-7\n",
            "b.csv": "title,ISBN,pages\nL'Étranger,9780679720201,123\nUlysses,9780199535675,980\n",
        }
    )
    assert [store.values(title, "pages") for title in ("The Stranger", "Emma")] == [["123"], []]


@pytest.mark.parametrize(
    ("header", "value"),
    [
        ("id", "{}"),
        ("vintage", "199{}"),
        ("imdb rating", "7.{}"),
        ("imdb", "7.{}"),
        ("registration date", "2020-01-1{}"),
    ],
)
def test_row_numbers_and_other_values_that_merely_coincide_join_nothing(store, header, value):
    def rows(names, step):
        return ((name, value.format(n), step * n) for n, name in enumerate(names, 1))

    store.add(
        {
            "a.csv": table(f"name,{header},weight", rows(NAMES[:6], 7)),
            "b.csv": table(f"name,{header},price", rows(NAMES[:4] + NAMES[6:8], 10)),
        }
    )
    assert [store.values(name, "price") for name in NAMES[3:5]] == [["40"], []]


def test_an_iri_and_same_as_join_records_of_any_name(store):
    def turtle(body):
        return (
            "@prefix : <http://example.org/> . @prefix owl: <http://www.w3.org/2002/07/owl#> ."
            f"@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . {body} ."
        )

    store.add(
        {
            "a.ttl": turtle(':munich rdfs:label "Munich" ; :river "Isar"'),
            "b.ttl": turtle(':munich rdfs:label "Monaco di Baviera" ; :founded 1158'),
            "c.ttl": turtle(':q1726 rdfs:label "Minga" ; owl:sameAs :munich ; :elevation 520'),
        }
    )
    for name in ("Munich", "Minga", "http://example.org/munich"):
        assert [store.values(name, r) for r in ("river", "founded", "elevation")] == [
            ["Isar"],
            ["1158"],
            ["520"],
        ]


def test_a_place_is_borne_out_by_the_larger_one_that_the_data_puts_it_in(store):
    said = {"a": "Graz", "b": "Lyon", "c": "France"}
    store.add({f"{source}.csv": f"name,birthplace\nAnn Lee,{place}\n" for source, place in said.items()})
    assert store.values("Ann Lee", "birthplace") == ["Graz"]
    store.add({"cities.csv": "name,country\nLyon,France\nGraz,Austria\n"})
    [answer] = store.ask("Ann Lee", "birthplace").answers
    assert (answer.value, answer.supported_by) == ("Lyon", ("France",))


def test_containment_is_inferred_from_values_that_keep_meeting(store):
    rows = [
        (source, word(n), "birthplace", place)
        for n in range(180)
        for source, place in (("coarse", word(1000 + n % 15)), ("exact", word(2000 + n % 45)))
    ]
    store.add({"claims.csv": table("source,entity,attribute,value", rows)})
    [answer] = store.ask(word(0), "birthplace").answers
    assert (answer.value, answer.supported_by) == (word(2000), (word(1000),))
