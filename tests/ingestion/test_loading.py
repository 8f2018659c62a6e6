import pytest

from kgfusion.errors import AbandonedError, NameTakenError, NotFoundError, UnreadableFileError
from kgfusion.query.requests import Question
from tests.query.stores import table, word

PEOPLE = "name,nickname,city\nAnn Lee,Sparrow,Leeds\nBo Lund,Badger,Oslo\n"
BROKEN = '[{"name": "Cy Marsh", "city": "Graz"}, {"name": '


@pytest.mark.parametrize("files", [{"b.json": BROKEN}, {"a.csv": "name,city\n"}], ids=["broken", "empty"])
def test_a_refused_file_leaves_the_store_as_it_was(store, files):
    store.add({"a.csv": PEOPLE})
    before = store.ask("Ann Lee", "city"), store.sources()
    with pytest.raises(UnreadableFileError, match=next(iter(files))):
        store.add(files)
    assert (store.ask("Ann Lee", "city"), store.sources()) == before


def test_a_file_refused_or_abandoned_half_way_leaves_nothing_beside_the_others(store):
    def abandon(stage, _):
        if stage == "embedding":
            raise AbandonedError

    with store.loading() as add:
        with pytest.raises(AbandonedError):
            add(store.upload("b.csv", "name,age\nCy Marsh,3\n"), abandon)
        add(store.upload("a.csv", PEOPLE), lambda *_: None)
    assert list(store.sources()) == ["a"]
    assert "age" not in store.relations()
    assert "Cy Marsh" not in store.ask("Cy Marsh", "city").hints


@pytest.mark.parametrize("name", ["a", "renamed"])
def test_a_replacement_keeps_the_key_the_prior_and_the_corrections(store, name):
    store.add({"a.csv": PEOPLE}, key="nickname")
    store.set_prior("a", 0.3)
    store.correct(Question("Badger", "city"), ["Turku"])
    [file] = store.add({"a.csv": PEOPLE.replace("Leeds", "Graz")}, name)
    assert (file.replaced, file.report.naming_field) == (True, "nickname")
    assert {name: source.prior for name, source in store.sources().items()} == {name: 0.3}
    assert [store.values(who, "city") for who in ("Sparrow", "Badger")] == [["Graz"], ["Turku"]]


def test_another_file_takes_a_name_only_when_told_to(store):
    store.add({"a.csv": PEOPLE, "a.tsv": PEOPLE.replace(",", "\t")})
    assert list(store.sources()) == ["a", "a.tsv"]
    with pytest.raises(NameTakenError, match="--name a"):
        store.add({"elsewhere/a.csv": PEOPLE})
    assert store.add({"elsewhere/a.csv": PEOPLE}, "a")[0].replaced


def test_each_source_in_a_claims_file_has_its_own_order_of_day_and_month(store):
    dates = {"Ann Lee": (3, 4), "Bo Lund": (25, 12), "Cy Marsh": (17, 6)}
    rows = [
        (source, name, "birth date", spelling.format(*date))
        for source, spelling in (
            ("uk", "{0:02}/{1:02}/1990"),
            ("us", "{1:02}/{0:02}/1990"),
            ("iso", "1990-{1:02}-{0:02}"),
        )
        for name, date in dates.items()
    ]
    store.add({"claims.csv": table("source,entity,attribute,value", rows)})
    result = store.ask("Ann Lee", "birth date")
    assert (len(result.answers[0].evidence), result.rejected) == (3, ())
    with pytest.raises(NotFoundError, match="one of the sources in 'claims'"):
        store.remove("uk")


def test_wide_files_keep_their_columns_apart(store):
    def wide(start):
        columns = range(start, start + 200)
        rows = ([word(9000 + row), *(row * 1000 + column for column in columns)] for row in range(5))
        return table(",".join(["name", *map(word, columns)]), rows)

    store.add({"a.csv": wide(0), "b.csv": wide(200)})
    assert len(store.relations()) == 401
    assert store.values(word(9003), word(250)) == ["3250"]
