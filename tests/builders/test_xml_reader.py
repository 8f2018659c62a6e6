import pytest

from tests.builders.reading import read, refusal

OSLO, LIMA = "<city><name>Oslo</name><land>NO</land></city>", "<city><name>Lima</name><land>PE</land></city>"


@pytest.mark.parametrize(
    "text",
    [
        f"<all>{OSLO}<!-- note -->{LIMA}</all>",
        f'\n<?xml version="1.0" encoding="UTF-16"?><all xmlns="urn:x" name="Cities">{OSLO}{LIMA}</all>',
        f"<reply><meta><title>All</title><page>1</page></meta><body><all>{OSLO}{LIMA}</all></body></reply>",
        f"<all><part>{OSLO}</part><part>{LIMA}</part></all>",
        '<all><city name="Oslo" land="NO"/><city name="Lima" land="PE"/></all>',
        '<all><city land="NO">Oslo</city><city land="PE"><![CDATA[Lima]]></city></all>',
        '<all><city name="Oslo"><land value="NO"/></city><city name="Lima"><land value="PE"/></city></all>',
        '<t><row><field name="name">Oslo</field><field name="land">NO</field></row>'
        '<row><field name="name">Lima</field><field name="land">PE</field></row></t>',
        f'<!DOCTYPE all [<!ENTITY no "NO">]><all>{OSLO.replace("NO", "&no;")}{LIMA}</all>',
        f"<rss><title>Cities</title>{(OSLO + LIMA).replace('city', 'item')}</rss>",
    ],
)
def test_records_are_found_wherever_they_are_kept(text):
    assert read("a.xml", text).facts() == [("Oslo", "land", "NO"), ("Lima", "land", "PE")]


@pytest.mark.parametrize("text", [OSLO, f"<all>{OSLO}</all>", '<city name="Oslo" land="NO"/>'])
def test_a_document_may_hold_one_record(text):
    assert read("a.xml", text).facts() == [("Oslo", "land", "NO")]


@pytest.mark.parametrize(
    ("inner", "facts"),
    [
        ("<blurb>A <i>short</i> guide</blurb><note/>", [("blurb", "A short guide")]),
        ("<blurb><p>One.</p><p>Two.</p></blurb>", [("blurb", "One. Two.")]),
        ('<price unit="EUR">12</price>', [("price", "12"), ("price.unit", "EUR")]),
        ("<author>Ida<born>1971</born></author>", [("author", "Ida"), ("author.born", "1971")]),
        ('<staff><p name="Ida"/><p name="Mei"/></staff>', [("staff", "Ida"), ("staff", "Mei")]),
        ("<tags><x>a</x><x>b</x></tags>", [("tags", "a"), ("tags", "b")]),
        ("<keypersons><person><name>Ida</name></person></keypersons>", [("keypersons", "Ida")]),
        ("<address><city>Oslo</city></address>", [("address", "Oslo"), ("address.city", "Oslo")]),
    ],
)
def test_elements_become_fields(inner, facts):
    graph = read("a.xml", f"<all>\n<book><title>A</title>{inner}</book><book><title>B</title></book></all>")
    assert [fact[1:] for fact in graph.facts()] == facts
    assert graph.triples[0].place == "line 2"


def test_what_lies_outside_the_records_is_counted():
    graph = read("a.xml", f'<all version="2"><made>today</made>{OSLO}{LIMA}</all>')
    assert graph.report.skipped == {"values outside the records": 2}


def test_broken_xml_is_refused():
    assert refusal("a.xml", f"<all>\n{OSLO}<city>").startswith(
        "line 2: the XML ends before its elements close"
    )
    assert refusal("a.xml", "<all>\n<a></b></all>").startswith(
        "line 2: not valid XML: Opening and ending tag"
    )
    assert "holds elements" in refusal("a.xml", f'<!DOCTYPE a [<!ENTITY o "{OSLO}">]><a>&o;&o;</a>')


@pytest.mark.parametrize("filename", ["a.xml", "a.rdf"])
def test_external_entities_are_not_opened(tmp_path, filename):
    other = tmp_path / "other.txt"
    other.write_text("Oslo")
    text = f'<!DOCTYPE a [<!ENTITY x SYSTEM "{other.as_uri()}">]><a><name>&x;</name></a>'
    assert "declared in the file itself" in refusal(filename, text)


@pytest.mark.parametrize(
    "body", ["<Oslo><size>7</size></Oslo><Lima><size>9</size></Lima>", '<Oslo size="7"/><Lima size="9"/>']
)
def test_tags_may_name_the_records(body):
    assert read("a.xml", f"<cities>{body}</cities>").facts() == [("Oslo", "size", "7"), ("Lima", "size", "9")]


def test_other_formats_in_xml_are_named():
    assert "OWL/XML; save" in refusal("a.owl", '<Ontology xmlns="http://www.w3.org/2002/07/owl#"/>')
    assert ".xlsx" in refusal("a.xml", '<Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet"/>')


def test_tags_that_group_records_do_not_name_them():
    groups = "<north><firm><name>Amber</name></firm></north><south><firm><name>Cedar</name></firm></south>"
    assert read("a.xml", f"<root>{groups}</root>").names == ["Amber", "Cedar"]
