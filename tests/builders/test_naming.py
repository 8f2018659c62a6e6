import pytest

from tests.builders.reading import read


@pytest.mark.parametrize(
    ("text", "field"),
    [
        ("id,name\n1,Amber\n2,Amber", "name"),
        ("id,town,size\n1,Oslo,7\n2,Lima,100", "town"),
        ("countryName,cityName,name\nNorway,Oslo,Amber\nPeru,Lima,Cedar", "name"),
        ("title,name\nCEO,Ida\nCFO,Omar", "name"),
        ("director_name,movie_title\nIda,Home\nOmar,Home\nMei,Low Tide", "movie_title"),
        ("Director,Film\nIda,Home\nOmar,Low Tide", "Film"),
        ("author,isbn\nIda Berg,0201853949\nOmar Reyes,0131227068", "isbn"),
        ("Ort,Bezeichnung\nKöln,Amber\nBonn,Cedar", "Bezeichnung"),
        ("Город,Название\nОмск,Янтарь\nТула,Кедр", "Название"),
        ("departs,flight,gate\n13:55,XA-1007,B4\n16:10,XA-1008,C2", "flight"),
        ("ref,note,price\nP-001,plain,1.5\nP-002,plain,2.5\nP-003,plain,3.5", "ref"),
        ("url,brand\nhttp://a.example/1,Amber\nhttp://a.example/2,Cedar", "brand"),
        ("nickname,town\n,Oslo\n,Lima\nThe Eternal,Rome", "town"),
        ("id,first_name,last_name,company\n1,Ida,Berg,Amber\n2,Omar,Reyes,Cedar", "first_name + last_name"),
        ("side,ground,nickname\nRovers,Mill Lane,The Millers\nLindau,Seepark,The Swans", "side"),
        ("club,stadium_name\nRovers,Mill Lane\nLindau,Seepark", "club"),
        ("athlete,team\nIda Berg,Rovers\nOmar Reyes,Lindau", "athlete"),
        ("country,capital_name\nNorway,Oslo\nPeru,Lima", "country"),
        ("city,company_name\nOslo,Amber\nLima,Cedar", "company_name"),
        ("Nom,Prénom\nBerg,Ida\nReyes,Omar", "Prénom + Nom"),
        ("title,first_name,last_name\nLow Tide,Ida,Berg\nHome,Ida,Berg", "title"),
    ],
)
def test_the_naming_field_is_inferred(text, field):
    assert read("a.csv", text, encoding="utf-8").report.naming_field == field


@pytest.mark.parametrize(
    ("name", "expected"),
    [('{"first": "Ida", "last": "Berg"}', "Ida Berg"), ('{"en": "Vienna", "de": "Wien"}', "Vienna")],
)
def test_a_name_may_be_an_object(name, expected):
    assert read("a.json", f'[{{"id": 1, "name": {name}}}]').names == [expected]
