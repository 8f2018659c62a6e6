"""Builds requests from plain Python values. Nothing here touches a channel."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import TypeAlias, TypeVar

from kgfusion.v1 import answers_pb2
from kgfusion.v1 import query_pb2 as pb

QUESTIONS_PER_MESSAGE = 64
"""As many as the server answers at once."""

T = TypeVar("T")


@dataclass(frozen=True)
class Variable:
    """An unknown in a pattern."""

    name: str


Conditions: TypeAlias = Mapping[str, str] | Iterable[tuple[str, str]]
"""Values by relation. Pairs let one relation come twice."""
Names: TypeAlias = str | Iterable[str]
Pattern: TypeAlias = tuple[str | Variable, str, str | Variable]


def question(
    entity: str,
    relation: str,
    *,
    where: Conditions = (),
    sources: Names = (),
    method: str = "",
    learn: bool = True,
) -> pb.AskRequest:
    """A question for `Client.ask_batch`. The arguments are those of `Client.ask`."""
    return pb.AskRequest(
        entity=entity,
        relation=relation,
        where=facts(where),
        sources=listed(sources),
        method=method,
        skip_learning=not learn,
    )


def facts(where: Conditions) -> list[answers_pb2.Fact]:
    pairs = where.items() if isinstance(where, Mapping) else where
    return [answers_pb2.Fact(relation=relation, value=value) for relation, value in pairs]


def listed(names: Names) -> list[str]:
    """One string is one name, not its letters."""
    return [names] if isinstance(names, str) else list(names)


def batches(questions: Iterable[pb.AskRequest | tuple[str, str]]) -> Iterator[pb.AskBatchRequest]:
    requests = (each if isinstance(each, pb.AskRequest) else question(*each) for each in questions)
    for some in chunked(requests, QUESTIONS_PER_MESSAGE):
        yield pb.AskBatchRequest(questions=some)


def match(patterns: Iterable[Pattern], sources: Names, limit: int) -> pb.MatchRequest:
    edges = [pb.TriplePattern(subject=_term(s), relation=r, object=_term(o)) for s, r, o in patterns]
    return pb.MatchRequest(patterns=edges, sources=listed(sources), limit=limit)


def _term(term: str | Variable) -> pb.Term:
    return pb.Term(variable=term.name) if isinstance(term, Variable) else pb.Term(text=term)


def chunked(items: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(items)
    while chunk := list(islice(remaining, size)):
        yield chunk
