"""Data dictionaries under their usual headings."""

import openpyxl
import pytest

from kgfusion.builders.graph import ReadError
from kgfusion.builders.schemas.formats import read_schema
from kgfusion.builders.schemas.model import Column, Name

EXPECTED = (
    Column(Name("customers", "id"), "int", "Number", primary_key=True),
    Column(Name("customers", "name"), "text", "Full name"),
    Column(Name("orders", "buyer"), "int", "Who", references="customers"),
)


@pytest.mark.parametrize(
    "text",
    [
        "table,column,type,description,is_pk,fk_table\n"
        "customers,id,int,Number,1,\ncustomers,name,text,Full name,0,\norders,buyer,int,Who,0,customers\n",
        "Shop dictionary\n\nTable Name;Field Name;Data Type;Definition;Key\n"
        "customers;id;int;Number;PK\n;name;text;Full name;\norders;buyer;int;Who;FK to customers(id)\n",
        "cdmTableName,cdmFieldName,cdmDatatype,userGuidance,isPrimaryKey,fkTableName\n"
        "customers,id,int,Number,Yes,NA\ncustomers,name,text,Full name,No,NA\n"
        "orders,buyer,int,Who,No,customers\n",
        "Entity,Name,Type,Comment,Primary key,References\n"
        "customers,id,int,Number,x,\ncustomers,name,text,Full name,,\norders,buyer,int,Who,,customers.id\n",
    ],
)
def test_usual_headings(write, text):
    assert read_schema(write("d.csv", text), "d.csv").columns == EXPECTED


def test_a_workbook_with_a_sheet_for_each_table_and_one_about_them(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Table", "Description"])
    book.active.append(["customers", "People who buy"])
    for column in EXPECTED:
        if column.name.table not in book:
            book.create_sheet(column.name.table).append(["Column", "Type", "Description", "PK", "FK"])
        row = [column.name.column, column.type, column.description, column.primary_key, column.references]
        book[column.name.table].append(row)
    book.save(tmp_path / "d.xlsx")
    schema = read_schema(tmp_path / "d.xlsx", "d.xlsx")
    assert (schema.columns, schema.tables) == (EXPECTED, {"customers": "People who buy", "orders": ""})


def test_a_file_of_data_gives_its_header(write):
    schema = read_schema(write("p.csv", "name,description,price,stock\nPen,Blue,2,9\n"), "products.csv")
    assert [column.name.column for column in schema.columns] == ["name", "description", "price", "stock"]
    assert list(schema.tables) == ["products"]


@pytest.mark.parametrize(
    ("filename", "text", "cause"),
    [
        ("d.csv", "table,column\n", "no columns"),
        ("d.csv", "table,thing,description\na,b,c\n", "call that one `column`"),
        ("d.csv", "table,thing,type\na,b,int\n", "call that one `column`"),
        ("d.csv", "column,type\n" + "".join(f"c{n},int\n" for n in range(5001)), "limit of 5,000"),
        ("d.xml", "<a/>", "add it as a source"),
    ],
    ids=["empty", "unknown heading", "unknown heading and types", "too many", "format"],
)
def test_refusals_name_the_cause(write, filename, text, cause):
    with pytest.raises(ReadError, match=cause):
        read_schema(write(filename, text), filename)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Column,Description\na.id,One\nb.id,Two\n", ["a:id", "b:id"]),
        ("Field Name,Type,Description\nA,,\nid,int,One\nB,,\nid,int,Two\n", ["A:id", "B:id"]),
        ("TAB_NAME,COL_NAME,DATA_TYPE\na,id,int\nb,id,int\n", ["a:id", "b:id"]),
        ("Source Table,Source Column,Data Type\na,id,int\nb,id,int\n", ["a:id", "b:id"]),
        ("Field,Units,Example\nage,years,4\nheight,cm,90\n", ["d:age", "d:height"]),
        ("field,farmer,crop\nNorth,Al,rye\nSouth,Bo,oats\n", ["d:field", "d:farmer", "d:crop"]),
    ],
)
def test_odd_layouts_keep_every_column(write, text, names):
    assert [":".join(c.name) for c in read_schema(write("d.csv", text), "d.csv").columns] == names


@pytest.mark.parametrize("key", ["FK (customers)", "Foreign key to customers"])
def test_a_foreign_key_in_words(write, key):
    [column] = read_schema(write("d.csv", f"table,column,key\no,buyer,{key}\n"), "d.csv").columns
    assert column.references == "customers"
