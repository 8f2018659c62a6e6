import pytest

from kgfusion.errors import NotFoundError
from kgfusion.matching.mappings import Concept, ConceptLink
from tests.query.stores import Store


def link(one, other, exact=True):
    return ConceptLink(Concept(f"urn:{one}", (one,)), Concept(f"urn:{other}", (other,)), exact)


def test_a_mapped_field_answers_in_the_targets_words_and_outlasts_replacement(store):
    store.add({"ward.csv": "patient,x1,x2\nIda Berg,1971-03-31,Oslo\n"})
    assert store.values("Ida Berg", "birth_datetime") == []
    store.map_fields("ward", {"x1": ["person.birth_datetime", "birth_datetime"]})
    store.add({"ward.csv": "patient,x1,x2\nIda Berg,1971-04-01,Oslo\n"})
    for asked in ("person.birth_datetime", "birth_datetime", "x1"):
        assert store.values("Ida Berg", asked) == ["1971-04-01"]
    store.map_fields("ward", {})
    assert store.values("Ida Berg", "birth_datetime") == []


def test_fields_mapped_to_one_column_are_fused(store):
    store.add({"a.csv": "name,p\nIda Berg,Oslo\n", "b.csv": "name,q\nIda Berg,Oslo\n"})
    store.map_fields("a", {"p": ["location.city"]})
    store.map_fields("b", {"q": ["location.city"]})
    assert [claim.source for claim in store.ask("Ida Berg", "p").answers[0].evidence] == ["a", "b"]


def test_mapping_a_field_that_is_not_there_is_refused(store):
    store.add({"a.csv": "name,p\nIda Berg,Oslo\n"})
    with pytest.raises(NotFoundError, match="no field 'q'"):
        store.map_fields("a", {"q": ["city"]})


def test_exact_matches_are_one_entity_relation_and_value(store):
    store.add(
        {
            "a.csv": "name,wage,sector\nSolicitor,high,law\n",
            "b.csv": "name,takings,sector\nAttorney,high,jurisprudence\n",
        }
    )
    assert len(store.ask("Solicitor", "wage").answers[0].evidence) == 1
    store.map_concepts(
        "jobs", [link("Solicitor", "Attorney"), link("wage", "takings"), link("law", "jurisprudence")]
    )
    assert len(store.ask("Solicitor", "wage").answers[0].evidence) == 2
    sector = store.ask("Attorney", "sector")
    assert ([len(answer.evidence) for answer in sector.answers], sector.rejected) == ([2], ())
    store.map_concepts("jobs", [])
    assert store.values("Attorney", "sector") == ["jurisprudence"]


def test_a_narrower_value_supports_a_broader_one(store):
    jobs = ["pilot", "midwife", "nurse", "health worker"]
    store.add({f"{n}.csv": f"name,job\nIda Berg,{job}\n" for n, job in enumerate(jobs)})
    assert store.values("Ida Berg", "job") == ["pilot"]
    store.map_concepts("jobs", [link("midwife", "nurse", False), link("nurse", "health worker", False)])
    assert store.values("Ida Berg", "job") == ["midwife"]


def test_a_country_is_one_entity_under_all_its_names(store):
    store.add({"a.csv": "country,capital\nUnited States,Washington\nGermany,Berlin\n"})
    assert [store.values(name, "capital") for name in ("USA", "DEU", "Us")] == [
        ["Washington"],
        ["Berlin"],
        [],
    ]


def test_the_shelf_outlasts_a_restart(tmp_path):
    with Store(tmp_path) as store:
        store.shelf.put("review/a", {"labels": [1]})
        store.shelf.put("review/b", {})
        store.shelf.delete("review/b")
    with Store(tmp_path) as store:
        assert (store.shelf.topics("review/"), store.shelf.get("review/a")) == (["review/a"], {"labels": [1]})
