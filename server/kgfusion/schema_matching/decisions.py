"""What a user has said of some columns. It is kept by name, so that it outlives a change of schema."""

from collections import defaultdict
from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from rapidfuzz import process

from kgfusion.builders.schemas.model import MAX_NAME_CHARS, Name, Schema
from kgfusion.errors import InvalidRequestError, NotFoundError
from kgfusion.schema_matching.context import Labels


class Action(StrEnum):
    ACCEPT = "accept"
    """These targets are right, beside any already accepted."""
    REJECT = "reject"
    """These targets are wrong."""
    LABEL = "label"
    """These targets are right and no others. With none, the column has no match."""
    CLEAR = "clear"
    """Forgets what was said of the column."""


class Decision(NamedTuple):
    action: Action
    source: Name
    targets: tuple[Name, ...] = ()


class Directory:
    """Finds a schema's columns by name: as written, or else in any case."""

    def __init__(self, schema: Schema, side: str) -> None:
        self._side = side
        self._names = [column.name for column in schema.columns]
        self._exact = {name: at for at, name in enumerate(self._names)}
        self._loose: dict[str, set[int]] = defaultdict(set)
        for at, name in enumerate(self._names):
            self._loose[_loosely(str(name))].add(at)
            self._loose[_loosely(name.column)].add(at)
        self._table_is_file = schema.named_after_file

    def __len__(self) -> int:
        return len(self._names)

    def find(self, name: Name) -> int | None:
        found = self._candidates(name)
        return next(iter(found)) if len(found) == 1 else None

    def require(self, name: Name) -> Name:
        """The schema's own name for a column. With no table, `name` may be `column` or `table.column`."""
        found = [self._names[at] for at in sorted(self._candidates(name))]
        if len(found) == 1:
            return found[0]
        if found:
            raise InvalidRequestError(f"'{name}' is in {len(found)} tables: say which, as in '{found[0]}'")
        close = process.extractOne(
            str(name)[:MAX_NAME_CHARS], list(map(str, self._names)), processor=str.casefold
        )
        hint = f"; the nearest is '{close[0]}'" if close else ""
        raise NotFoundError(f"the {self._side} has no column '{name}'{hint}")

    def _candidates(self, name: Name) -> set[int]:
        if name in self._exact:
            return {self._exact[name]}
        found = self._loose.get(_loosely(str(name)), set())
        if self._table_is_file and not found:
            return self._loose.get(_loosely(name.column), set())
        return found


def _loosely(text: str) -> str:
    """Without case, or the apostrophes that keep a name in a CSV file from running as a formula."""
    return text.casefold().replace("'", "")


def checked(decision: Decision, source: Directory, target: Directory) -> Decision:
    if decision.action in (Action.ACCEPT, Action.REJECT) and not decision.targets:
        raise InvalidRequestError(f"give the target columns to {decision.action} for '{decision.source}'")
    targets = tuple(dict.fromkeys(map(target.require, decision.targets)))
    return Decision(decision.action, source.require(decision.source), targets)


def labels_of(decisions: Iterable[Decision], source: Directory, target: Directory) -> tuple[Labels, int]:
    """The labels that the decisions add up to, and how many decisions name a column that is gone."""
    labels, stale = Labels.none((len(source), len(target))), 0
    for action, name, targets in decisions:
        row, found = source.find(name), [target.find(each) for each in targets]
        columns = [column for column in found if column is not None]
        stale += row is None or None in found
        if row is None:
            continue
        accepted, rejected = labels.accepted[row], labels.rejected[row]
        if action is Action.CLEAR or (action is not Action.REJECT and targets and rejected.all()):
            rejected[:] = False
        if action in (Action.LABEL, Action.CLEAR):
            accepted[:] = False
        if action is Action.LABEL and not targets:
            rejected[:] = True
        elif action is not Action.CLEAR:
            accepted[columns], rejected[columns] = action is not Action.REJECT, action is Action.REJECT
    return labels, stale
