"""What can be asked of the engine."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Condition:
    """A fact that the entity asked about must have."""

    relation: str
    value: str


@dataclass(frozen=True)
class Question:
    """The values of one relation of one entity."""

    entity: str
    """A name, or an IRI that the store knows."""
    relation: str
    where: tuple[Condition, ...] = ()
    sources: tuple[str, ...] = ()
    """Only these sources are heard. Empty means all."""
    method: str = ""
    """A key of `kgfusion.fusion.methods.METHODS`. Empty means the default."""
    learn: bool = True


@dataclass(frozen=True)
class Variable:
    """An unknown in a pattern."""

    name: str


@dataclass(frozen=True)
class TriplePattern:
    """One edge of a query graph. A string names an entity, a relation or a value by meaning."""

    subject: str | Variable
    relation: str
    object: str | Variable
