"""Data dictionaries: one row for each column, in CSV or XLSX."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise

from kgfusion.builders.field_words import words
from kgfusion.builders.graph import ReadError
from kgfusion.builders.schemas.headings import find_headings
from kgfusion.builders.schemas.model import Column, Name, Schema, schema_of
from kgfusion.builders.tables import Table

HEADINGS = {
    "column": "column columnname colname field fieldname cdmfieldname attribute attributename variable "
    "variablename variablefieldname dataelement dataelementname element elementname property propertyname "
    "technicalname physicalname physicalcolumnname sourcecolumn sourcefield targetcolumn targetfield",
    "table": "table tablename cdmtablename entity entityname formname dataset datasetname object objectname "
    "tabname tblname physicaltablename sourcetable targettable file filename tabelle",
    "namespace": "tableschema schemaname schema owner",
    "name": "name spalte spaltenname feld feldname",
    "table_description": "tabledescription tabledesc tablecomment tablecomments tabledefinition "
    "entitydescription entitydefinition",
    "description": "description columndescription fielddescription attributedescription variabledescription "
    "columndesc desc definition businessdefinition businessdescription columncomment comment comments "
    "userguidance fieldlabel variablelabel label meaning remarks notes beschreibung",
    "type": "datatype type columntype fieldtype cdmdatatype sqltype variabletype typename format datentyp",
    "primary": "ispk pk primarykey isprimarykey primary",
    "key": "key keys keytype columnkey pkfk constraint constraints",
    "references": "fktable fktablename foreigntable foreigntablename foreignkeytable referencedtable "
    "referencedtablename referencestable reftable references reference foreignkey fk",
}

_YES = frozenset({"1", "1.0", "y", "yes", "true", "t", "x", "✓", "✔", "pk", "pri", "primary", "ja", "wahr"})
_NO = frozenset({"", "0", "0.0", "n", "no", "false", "f", "na", "n/a", "null", "none", "-", "fk"})
_REFERENCE = re.compile(r"(?:\breferences\b|\b(?:fk|foreign key)\b\s*(?:to\b|:|->|→|\())\s*(.+)", re.I)
_LAYOUT_ROWS = 1000  # Enough to reach the second table.
_EVERYDAY = frozenset({"field", "element", "property"})
_DETAILS = frozenset({"units", "values", "codes", "required", "nullable", "null", "default", "example"})
_ABOUT_COLUMNS = frozenset({"description", "type", "table"})


def read(tables: Iterable[Table], default_table: str) -> Schema:
    """A sheet with no table heading is one table, of the sheet's name.

    In a file with no dictionary, each table is taken for data, and its header for the columns.
    """
    descriptions: dict[str, str] = {}
    plain: list[Column] = []

    def columns() -> Iterator[Column]:
        described = False
        for table in tables:
            at = find_headings(table.header, HEADINGS)
            name = (
                default_table if re.fullmatch(r"(Sheet|Tabelle|Feuil|Hoja)?\d?", table.name) else table.name
            )
            if "column" in at and not _names_columns(table, at):
                del at["column"]
            if "column" not in at and "name" in at and _lists_columns(table, at):
                at["column"] = at["name"]
            if "column" in at:
                described = True
                yield from _columns(table, at, name, descriptions)
            elif "table" in at and (about := at.get("table_description", at.get("description"))) is not None:
                descriptions.update((cells[at["table"]], cells[about]) for cells, _ in table.rows)
            elif not {"table", "type"} <= at.keys():
                plain.extend(Column(Name(name, heading)) for heading in table.header)
        if not described:
            if descriptions or not plain:
                raise ReadError("no heading says which cells name the columns; call that one `column`")
            yield from plain

    return schema_of(columns(), descriptions)


def _names_columns(table: Table, at: dict[str, int]) -> bool:
    """Data can have a `field` too, among headings of which no other is a dictionary's."""
    if len(at) > 1 or len(table.header) <= 2 or table.header[at["column"]].casefold() not in _EVERYDAY:
        return True
    return any(word in _DETAILS for heading in table.header for word in words(heading))


def _lists_columns(table: Table, at: dict[str, int]) -> bool:
    """Data has a `name` and a `description` too, but also headings that no dictionary has."""
    return bool(_ABOUT_COLUMNS & at.keys()) and (
        len(at) == len(table.header) or (len(at) > 2 and 2 * len(at) > len(table.header))
    )


def _columns(table: Table, at: dict[str, int], name: str, descriptions: dict[str, str]) -> Iterator[Column]:
    namespaces: dict[str, str] = {}
    rows = ({part: cells[at[part]] if part in at else "" for part in HEADINGS} for cells, _ in table.rows)
    for row in rows if "table" in at else _with_tables(rows):
        if row["table"]:  # People write it on a table's first row alone.
            name = unicodedata.normalize("NFC", row["table"])
            if namespaces.setdefault(name, row["namespace"]) != row["namespace"] and row["namespace"]:
                name = f"{row['namespace']}.{name}"
        if about := row["table_description"] or ("" if row["column"] else row["description"]):
            descriptions.setdefault(name, about)
        if row["column"]:
            marks = {row["primary"].casefold(), *words(row["key"])}
            yield Column(
                Name(name, row["column"]),
                row["type"],
                row["description"],
                bool(marks & _YES),
                _referenced(row),
            )


def _with_tables(rows: Iterator[dict[str, str]]) -> Iterator[dict[str, str]]:
    """With no heading for tables, each is named before a dot, or on a row of its own above its columns."""
    first = list(islice(rows, _LAYOUT_ROWS))
    named = [row for row in first if row["column"]]
    headers = [row for row in named if not row["type"]]
    dotted = all("." in row["column"].strip(".") for row in named)
    sectioned = (
        len(headers) > 1
        and headers[0] is named[0]
        and all(one["type"] or other["type"] for one, other in pairwise([*named, named[0]]))
    )
    for row in chain(first, rows):
        if dotted:
            row["table"], _, row["column"] = row["column"].rpartition(".")
        elif sectioned and not row["type"]:
            row["table"], row["column"] = row["column"], ""
        yield row


def _referenced(row: dict[str, str]) -> str:
    """The table in `orders`, `orders.id`, `orders(id)` or `FK to orders`."""
    found = _REFERENCE.search(row["references"]) or _REFERENCE.search(row["key"])
    text = found[1] if found else row["references"]
    if text.casefold() in _YES | _NO:
        return ""
    table, bracket, _ = text.partition("(")
    return (table if bracket else table.rsplit(".", 1)[0]).strip(" )")
