"""SQL DDL, as people write it and as PostgreSQL, MySQL, SQL Server, Oracle, SQLite and BigQuery dump it."""

import logging
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import product

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError

from kgfusion.builders.graph import ReadError
from kgfusion.builders.schemas.model import Column, Name, Schema, schema_of
from kgfusion.builders.schemas.statements import statements

DIALECTS = ("postgres", "mysql", "tsql", "oracle", "bigquery", "sqlite", "snowflake", "databricks")
"""Each statement is read in the first that can, starting with the one that read the last."""

_CREATE = re.compile(
    r"create\s+(?:(?:or|replace|global|temp\w*|unlogged|external|transient)\s+)*table\b", re.I
)
_ADDITION = re.compile(r"alter\s+table\b.*?\badd\b|comment\s+on\s+(?:table|column)\b", re.I | re.S)
_PROPERTY = re.compile(r"exec\w*\s+[\w.\[\]]*sp_addextendedproperty\b.*MS_Description", re.I | re.S)
_BRACKETS = re.compile(r"'[^']*'|\"[^\"]*\"|--.*|[()]")
_STRING = re.compile(r"'((?:[^']|'')*)'")
# Storage and checking options, on which sqlglot gives up and which say nothing of a column's meaning.
_OPTIONS = re.compile(
    r"'(?:[^']|'')*'|(\bwith\s+(?:no)?check\b|\b(?:non)?clustered\b|\b(?:enable|disable)\b(?=\s*[,)]|\s*$)"
    r"|\bwith\s*\(\s*pad_index[^)]*\)|\b(?:textimage_)?on\s+\[primary\]|\bnot\s+for\s+replication\b)",
    re.I,
)

# sqlglot logs each statement that it does not understand, and trying dialects makes many.
logging.getLogger("sqlglot").setLevel(logging.ERROR)


@dataclass
class _Table:
    namespace: str
    name: str
    description: str = ""
    columns: dict[str, Column] = field(default_factory=dict)

    def change(self, column: str, **changes: str | bool) -> None:
        if found := self.columns.get(column.casefold()):
            self.columns[column.casefold()] = replace(found, **changes)  # type: ignore[arg-type]


def read(text: str) -> Schema:
    script = _Script()
    for statement in statements(text):
        try:
            script.run(statement.code, statement.comment)
        except (SqlglotError, RecursionError) as error:
            raise ReadError(
                "this CREATE TABLE is cut off or is in no SQL dialect known here",
                f"line {statement.line}",
            ) from error
    if not script.tables:
        raise ReadError("it has no CREATE TABLE statement")
    return script.schema()


class _Script:
    def __init__(self) -> None:
        self.tables: dict[str, dict[str, _Table]] = {}
        """By name and namespace, in lower case."""
        self._dialect = DIALECTS[0]

    def run(self, code: str, comment: str) -> None:
        if _CREATE.match(code):
            self._create(self._parse(code, _plain(code), _plain(_without_storage(code))), comment)
        elif _ADDITION.match(code):
            with suppress(SqlglotError):  # Dumps add much else, such as partitions and defaults.
                self._add(self._parse(code, _plain(code)))
        elif _PROPERTY.match(code):
            self._describe([text.replace("''", "'") for text in _STRING.findall(code)])

    def schema(self) -> Schema:
        tables = [table for namesakes in self.tables.values() for table in namesakes.values()]
        counts = Counter(table.name.casefold() for table in tables)
        names = [f"{t.namespace}.{t.name}" if counts[t.name.casefold()] > 1 else t.name for t in tables]
        return schema_of(
            (
                replace(column, name=Name(name, column.name.column))
                for name, table in zip(names, tables, strict=True)
                for column in table.columns.values()
            ),
            {name: table.description for name, table in zip(names, tables, strict=True)},
        )

    def _parse(self, *forms: str) -> exp.Expr:
        """The first form of a statement that some dialect can read."""
        for code, dialect in product(dict.fromkeys(forms), dict.fromkeys((self._dialect, *DIALECTS))):
            # Beside its own errors, sqlglot lets these out on another dialect's syntax.
            with suppress(SqlglotError, AttributeError, IndexError, TypeError, ValueError):
                if not isinstance(tree := sqlglot.parse_one(code, dialect=dialect), exp.Command):
                    self._dialect = dialect
                    return tree
        raise SqlglotError

    def _find(self, namespace: str, name: str) -> _Table | None:
        namesakes = self.tables.get(name.casefold(), {})
        return namesakes.get(namespace.casefold()) or next(iter(namesakes.values()), None)

    def _create(self, tree: exp.Expr, comment: str) -> None:
        if not isinstance(tree.this, exp.Schema):  # A partition or a copy of another table.
            return
        named = tree.this.this
        properties = tree.args.get("properties")
        table = _Table(named.db, named.name, _declared_description(properties) or comment)
        self.tables.setdefault(table.name.casefold(), {})[table.namespace.casefold()] = table
        _define(table, tree.this.expressions)

    def _add(self, tree: exp.Expr) -> None:
        subject = tree.this
        if isinstance(subject, exp.Column):
            if table := self._find(subject.db, subject.table):
                table.change(subject.name, description=tree.text("expression"))
        elif isinstance(subject, exp.Table) and (table := self._find(subject.db, subject.name)):
            if isinstance(tree, exp.Comment):
                table.description = tree.text("expression")
            for action in tree.args.get("actions") or ():
                _define(table, action.expressions if isinstance(action, exp.Schema) else [action])

    def _describe(self, arguments: list[str]) -> None:
        """SQL Server's comments: a name and a value, then a kind and a name for each level."""
        levels = {kind.casefold(): name for kind, name in zip(arguments[::2], arguments[1::2], strict=False)}
        text = levels.pop("ms_description", "")
        if table := self._find(levels.pop("schema", ""), levels.pop("table", "")):
            if "column" in levels:
                table.change(levels["column"], description=text)
            elif not levels:
                table.description = text


def _plain(code: str) -> str:
    return _OPTIONS.sub(lambda found: "" if found[1] else found[0], code)


def _is_index(part: exp.Expr) -> bool:
    """Outside MySQL, `KEY by_name (name)` reads as a column called KEY, of a type with arguments."""
    kind = part.args.get("kind")
    is_call = isinstance(kind, exp.DataType) and any(not each.name.isdigit() for each in kind.expressions)
    return is_call and part.name.upper() in ("KEY", "INDEX") and "MAX" not in part.sql().upper()


def _without_storage(code: str) -> str:
    """A CREATE TABLE up to the end of its columns. Each database has its own options to put after them."""
    depth = 0
    for found in _BRACKETS.finditer(code):
        depth += (found[0] == "(") - (found[0] == ")")
        if found[0] == ")" and not depth:
            return code[: found.end()]
    return code


def _define(table: _Table, parts: list[exp.Expr]) -> None:
    for part in parts:
        if isinstance(part, exp.ColumnDef | exp.Identifier) and not _is_index(part):
            kind, reference = part.args.get("kind"), part.find(exp.Reference)
            table.columns[part.name.casefold()] = Column(
                Name(table.name, part.name),
                kind.sql(comments=False) if kind else "",
                _declared_description(part)
                or " ".join(text for node in part.walk() for text in node.comments or ()),
                part.find(exp.PrimaryKeyColumnConstraint) is not None,
                _table_name(reference),
            )
    for part in parts:
        for key in part.find_all(exp.PrimaryKey, exp.ForeignKey):
            for column in _column_names(key):
                if isinstance(key, exp.PrimaryKey):
                    table.change(column, primary_key=True)
                else:
                    table.change(column, references=_table_name(key.args.get("reference")))


def _column_names(key: exp.Expr) -> Iterator[str]:
    for listed in key.expressions:
        if identifier := listed.find(exp.Identifier):
            yield identifier.name


def _table_name(reference: exp.Expr | None) -> str:
    table = reference.find(exp.Table) if reference else None
    return ".".join(filter(None, (table.db, table.name))) if table else ""


def _declared_description(node: exp.Expr | None) -> str:
    for found in node.walk() if node else ():
        if isinstance(found, exp.CommentColumnConstraint | exp.SchemaCommentProperty):
            return found.name
        if isinstance(found, exp.Property | exp.EQ) and found.this and found.name.casefold() == "description":
            return found.text("value") or found.text("expression")
    return ""
