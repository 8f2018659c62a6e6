"""Reads the clauses of CREATE TABLE and ALTER TABLE from sqlglot's tokens.

Its parser gives up on a whole statement for one option that it does not know, and dumps are full of those.
Only names, types, keys and comments are picked out here.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

import sqlglot
from sqlglot import exp
from sqlglot.errors import ParseError

_BRACKETED_NAME = re.compile(r"[\s.(,]\[[^\]\n]+\]")
_KEYS = {"PRIMARY KEY", "FOREIGN KEY"}
_CONSTRAINTS = {*_KEYS, "CONSTRAINT", "UNIQUE", "CHECK", "DEFAULT", "FULLTEXT", "SPATIAL"}
_CONSTRAINT_STARTS = {("PERIOD", "FOR"), ("EXCLUDE", "USING")}
_NOT_TYPES = {"AS", "NOT", "NULL", "DEFAULT", "REFERENCES", "PRIMARY KEY", "COMMENT"}
# No option is called by one of these, so a second one in a clause means that a comma is missing.
_PLAIN_TYPES = {"INT", "INTEGER", "BIGINT", "VARCHAR", "NVARCHAR", "TEXT", "DATE", "DECIMAL", "BOOLEAN"}


@dataclass
class Word:
    """A token, or a pair of parentheses with the words inside."""

    text: str
    key: str
    """In capitals, and empty if it is quoted."""
    comments: list[str] = field(default_factory=list)
    inside: list["Word"] = field(default_factory=list)


Clause = list[Word]


def words_of(code: str) -> Clause:
    dialect = "mysql" if re.search(r"`\w+`", code) else "tsql" if _BRACKETED_NAME.search(code) else "postgres"
    levels: list[Clause] = [[]]
    for token in sqlglot.tokenize(code, dialect):
        quoted = token.token_type.name.endswith(("IDENTIFIER", "STRING"))
        word = Word(token.text, "" if quoted else token.text.upper(), token.comments)
        if word.key == ")" and len(levels) > 1:
            levels.pop()
            levels[-1][-1].comments += word.comments
        else:
            levels[-1].append(word)
            levels += [word.inside] if word.key == "(" else []
    if len(levels) > 1:
        raise ParseError("a parenthesis is never closed")
    return levels[0]


def key_at(words: Clause, place: int = 0) -> str:
    return words[place].key if place < len(words) else ""


def without(words: Clause, *keys: str) -> Clause:
    """The words from the first that is none of the keys."""
    return words[next((at for at, word in enumerate(words) if word.key not in keys), len(words)) :]


def after(words: Clause, key: str) -> Clause:
    return words[next((at + 1 for at, word in enumerate(words) if word.key == key), len(words)) :]


def split(words: Clause) -> list[Clause]:
    """At commas. A comment after a comma belongs to the clause before it."""
    clauses: list[Clause] = [[]]
    for word in words:
        if word.key != ",":
            clauses[-1].append(word)
        elif clauses[-1]:
            clauses[-1][-1].comments += word.comments
            clauses.append([])
    return [clause for clause in clauses if clause]


def named_table(words: Clause) -> tuple[exp.Table, Clause]:
    """The qualified name that the words start with, and the rest of them."""
    if not words or words[0].key == "(":
        raise ParseError("a name is missing")
    end = 1
    while key_at(words, end) == "." and end + 1 < len(words):
        end += 2
    *namespaces, name = (exp.to_identifier(word.text) for word in words[:end:2])
    return exp.Table(this=name, db=namespaces[-1] if namespaces else None), words[end:]


def comment_in(words: Clause) -> str:
    said = without(after(words, "COMMENT"), "=")
    return said[0].text if said else ""


def definitions(clauses: list[Clause]) -> Iterator[exp.Expr]:
    """The columns and keys, as the parser would give them."""
    for clause in clauses:
        if clause[0].key == "LIKE":
            yield exp.LikeProperty(this=named_table(clause[1:])[0])
        elif not _is_constraint(clause):
            yield _column(clause)
        elif kind := next((word.key for word in clause if word.key in _KEYS), None):
            listed = next((word.inside for word in after(clause, kind) if word.inside), [])
            names = [exp.to_identifier(column[0].text) for column in split(listed)]
            key = exp.PrimaryKey if kind == "PRIMARY KEY" else exp.ForeignKey
            yield key(expressions=names, reference=_reference(clause))


def _is_constraint(clause: Clause) -> bool:
    if clause[0].key in ("KEY", "INDEX"):  # Or a column of that name, whose type may have a size.
        listed = next((word.inside for word in clause[1:4] if word.inside), None)
        return listed is not None and not (listed[0].key.isdigit() or listed[0].key == "MAX")
    return clause[0].key in _CONSTRAINTS or (clause[0].key, key_at(clause, 1)) in _CONSTRAINT_STARTS


def _column(clause: Clause) -> exp.ColumnDef:
    name, *rest = clause
    kind = ""
    if name.key and not name.key.isidentifier():
        raise ParseError("a column has no name")
    if rest and rest[0].key not in _NOT_TYPES:
        named, rest = named_table(rest)
        sizes = [word.text for word in rest[0].inside if word.key.isdigit()] if rest else []
        kind = named.name.upper() + (f"({', '.join(sizes)})" if sizes else "")
    for before, word in pairwise(rest):
        if word.key in _PLAIN_TYPES and before.key not in ("::", "DEFAULT", "UNSIGNED", "."):
            raise ParseError("a comma is missing")
    constraints: list[exp.Expr | None] = [_reference(rest)]
    if any(word.key == "PRIMARY KEY" for word in rest):
        constraints.append(exp.PrimaryKeyColumnConstraint())
    if said := comment_in(rest):
        constraints.append(exp.CommentColumnConstraint(this=exp.Literal.string(said)))
    column = exp.ColumnDef(
        this=exp.to_identifier(name.text),
        kind=exp.var(kind) if kind else None,
        constraints=list(filter(None, constraints)),
    )
    column.add_comments([text for word in clause for text in word.comments])
    return column


def _reference(words: Clause) -> exp.Reference | None:
    named = after(words, "REFERENCES")
    return exp.Reference(this=named_table(named)[0]) if named else None
