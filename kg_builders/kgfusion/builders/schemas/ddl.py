"""SQL DDL, as people write it and as PostgreSQL, MySQL, SQL Server, Oracle, SQLite and BigQuery dump it."""

import logging
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError

from kgfusion.builders.graph import ReadError
from kgfusion.builders.schemas import clauses
from kgfusion.builders.schemas.clauses import Clause, after, key_at, named_table, split, without
from kgfusion.builders.schemas.model import Column, Name, Schema, schema_of
from kgfusion.builders.schemas.statements import statements

DIALECTS = ("postgres", "mysql", "tsql", "oracle", "bigquery", "sqlite", "snowflake", "databricks")
"""Each statement is read in the first that can, starting with the one that read the last."""

_CREATE = re.compile(
    r"create\s+(?:(?:or|replace|global|temp\w*|unlogged|external|foreign|transient)\s+)*table\b(?!\s+\[?#)",
    re.I,
)
_ALTER = re.compile(r"alter\s+table\b", re.I)
_DROP = re.compile(r"drop\s+table\b", re.I)
_COMMENT = re.compile(r"comment\s+on\s+(?:table|column)\b", re.I)
_PROPERTY = re.compile(r"exec\w*\s+[\w.\[\]]*sp_addextendedproperty\b.*MS_Description", re.I | re.S)
_STRING = re.compile(r"'((?:[^']|'')*)'")
_VERBS = ("ADD", "DROP", "RENAME", "MODIFY", "CHANGE", "ALTER", "ATTACH")
_IF_EXISTS = ("IF", "NOT", "EXISTS")

# sqlglot logs each statement that it does not understand, and trying dialects makes many.
logging.getLogger("sqlglot").setLevel(logging.ERROR)


@dataclass
class _Table:
    namespace: str
    name: str
    description: str = ""
    columns: dict[str, Column] = field(default_factory=dict)
    dropped: bool = False

    def change(self, column: str, **changes: str | bool) -> None:
        if found := self.columns.get(column.casefold()):
            self.columns[column.casefold()] = replace(found, **changes)  # type: ignore[arg-type]

    def rename(self, old: str, new: str) -> None:
        if found := self.columns.get(old.casefold()):
            renamed = replace(found, name=Name(self.name, new))
            kept = (renamed if column is found else column for column in self.columns.values())
            self.columns = {column.name.column.casefold(): column for column in kept}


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
            self._create(code, comment)
        elif _ALTER.match(code):
            with suppress(SqlglotError):
                self._alter(without(after(clauses.words_of(code), "TABLE"), *_IF_EXISTS, "ONLY"))
        elif _DROP.match(code):
            with suppress(SqlglotError):
                for named in split(without(after(clauses.words_of(code), "TABLE"), *_IF_EXISTS)):
                    self._drop(named)
        elif _COMMENT.match(code):
            with suppress(SqlglotError):
                self._comment(self._parse(code))
        elif _PROPERTY.match(code):
            self._describe([text.replace("''", "'") for text in _STRING.findall(code)])

    def schema(self) -> Schema:
        tables = [table for namesakes in self.tables.values() for table in namesakes.values()]
        # A migration may end with its own undoing.
        tables = [table for table in tables if not table.dropped] or tables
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

    def _parse(self, code: str) -> exp.Expr:
        for dialect in dict.fromkeys((self._dialect, *DIALECTS)):
            # Beside its own errors, sqlglot lets these out on another dialect's syntax.
            with suppress(SqlglotError, AttributeError, IndexError, TypeError, ValueError):
                if not isinstance(tree := sqlglot.parse_one(code, dialect=dialect), exp.Command):
                    self._dialect = dialect
                    return tree
        raise SqlglotError

    def _find(self, namespace: str, name: str) -> _Table | None:
        namesakes = self.tables.get(name.casefold(), {})
        return namesakes.get(namespace.casefold()) or next(iter(namesakes.values()), None)

    def _create(self, code: str, comment: str) -> None:
        try:
            tree = self._parse(code)
        except SqlglotError:
            named, rest = named_table(without(after(clauses.words_of(code), "TABLE"), *_IF_EXISTS))
            if key_at(rest) in ("AS", "PARTITION", "OF"):
                return
            if not (rest and rest[0].inside):
                raise
            parts = list(clauses.definitions(split(rest[0].inside)))
            inherited = after(rest, "INHERITS")
            parents = [named_table(each)[0] for each in split(inherited[0].inside)] if inherited else []
            description = clauses.comment_in(rest)
        else:
            if not isinstance(tree.this, exp.Schema):  # A partition, or the result of a query.
                return
            named, parts = tree.this.this, tree.this.expressions
            inherits = tree.find(exp.InheritsProperty)
            parents = inherits.expressions if inherits else []
            description = _declared_description(tree.args.get("properties"))
        table = _Table(named.db, named.name, description or comment)
        for parent in (*parents, *(part.this for part in parts if isinstance(part, exp.LikeProperty))):
            if found := self._find(parent.db, parent.name):
                table.columns |= found.columns
        self._keep(table)
        _define(table, parts)

    def _keep(self, table: _Table) -> None:
        self.tables.setdefault(table.name.casefold(), {})[table.namespace.casefold()] = table

    def _drop(self, words: Clause) -> None:
        named, _ = named_table(words)
        table = self._find(named.db, named.name)
        if table and (
            not (named.db and table.namespace) or table.namespace.casefold() == named.db.casefold()
        ):
            table.dropped = True

    def _alter(self, words: Clause) -> None:
        named, rest = named_table(words)
        if not (table := self._find(named.db, named.name)):
            return
        verb = ""
        for clause in split(without(rest, "WITH", "CHECK", "NOCHECK")):
            # SQL Server says ADD or DROP once, for all that follow.
            if clause[0].key in _VERBS:
                verb, clause = clause[0].key, clause[1:]
            elif verb not in ("ADD", "DROP") or key_at(clause, 1) == "=":
                continue
            if verb == "ATTACH" and key_at(clause) == "PARTITION":
                self._drop(clause[1:])
            elif verb == "RENAME" and key_at(clause) == "TO":
                del self.tables[table.name.casefold()][table.namespace.casefold()]
                table.name = named_table(clause[1:])[0].name
                self._keep(table)
            elif key_at(clause) not in ("PARTITION", "SUPPLEMENTAL") and (
                clause := without(clause, "COLUMN", "COLUMNS", *_IF_EXISTS)
            ):
                for part in split(clause[0].inside) or [clause]:
                    _alter_column(table, verb, part)

    def _comment(self, tree: exp.Expr) -> None:
        subject, text = tree.this, tree.text("expression")
        if isinstance(subject, exp.Column):
            if table := self._find(subject.db, subject.table):
                table.change(subject.name, description=text)
        elif isinstance(subject, exp.Table) and (table := self._find(subject.db, subject.name)):
            table.description = text

    def _describe(self, arguments: list[str]) -> None:
        """SQL Server's comments: a name and a value, then a kind and a name for each level."""
        levels = {kind.casefold(): name for kind, name in zip(arguments[::2], arguments[1::2], strict=False)}
        text = levels.pop("ms_description", "")
        if table := self._find(levels.pop("schema", ""), levels.pop("table", "")):
            if "column" in levels:
                table.change(levels["column"], description=text)
            elif not levels:
                table.description = text


def _alter_column(table: _Table, verb: str, clause: Clause) -> None:
    first, *rest = clause
    if verb == "ADD":
        _define(table, list(clauses.definitions([clause])))
    elif verb == "DROP" and all(word.key in ("CASCADE", "RESTRICT") for word in rest[:1]):
        table.columns.pop(first.text.casefold(), None)
    elif verb == "RENAME" and key_at(rest) == "TO":
        table.rename(first.text, rest[-1].text)
    elif verb == "CHANGE" and rest:
        table.rename(first.text, rest[0].text)
        _redefine(table, rest)
    elif verb == "ALTER" and (kind := after(rest, "TYPE")):
        _redefine(table, [first, kind[0]])
    elif verb == "MODIFY":
        _redefine(table, clause)


def _redefine(table: _Table, clause: Clause) -> None:
    """What the new definition leaves out stays as it was."""
    changed = _Table(table.namespace, table.name)
    _define(changed, list(clauses.definitions([clause])))
    for name, column in changed.columns.items():
        table.change(name, **{part: said for part, said in vars(column).items() if said and part != "name"})


def _is_index(part: exp.Expr) -> bool:
    """Outside MySQL, `KEY by_name (name)` reads as a column called KEY, of a type with arguments."""
    kind = part.args.get("kind")
    is_call = isinstance(kind, exp.DataType) and any(not each.name.isdigit() for each in kind.expressions)
    return is_call and part.name.upper() in ("KEY", "INDEX") and "MAX" not in part.sql().upper()


def _define(table: _Table, parts: list[exp.Expr]) -> None:
    for part in parts:
        if isinstance(part, exp.ColumnDef | exp.Identifier) and not _is_index(part):
            kind, reference = part.args.get("kind"), part.find(exp.Reference)
            table.columns[part.name.casefold()] = Column(
                Name(table.name, part.name),
                kind.sql(comments=False) if kind else "",
                _declared_description(part) or _remarks(part),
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


def _remarks(part: exp.Expr) -> str:
    """MySQL's `/*!80003 ... */` is code for newer versions, and no remark."""
    return " ".join(text for node in part.walk() for text in node.comments or () if not text.startswith("!"))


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
