"""An engine on a store of a test's own, filled from text."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import pytest

from kgfusion.builders.graph import ReadOptions
from kgfusion.ingestion.loading import Upload
from kgfusion.query.engine import Engine
from kgfusion.query.requests import Condition, Question, TriplePattern, Variable
from kgfusion.query.results import FileInfo, RelationInfo, Result, SourceInfo


class Store(Engine):
    def __init__(self, folder: Path, model: str = "") -> None:
        super().__init__(folder / "store", model)
        self.folder = folder

    def upload(self, filename: str, text: str, name: str = "", **options: str) -> Upload:
        path = self.folder / filename
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(text.encode())
        return Upload(path, path.name, str(path), name, ReadOptions(**options))

    def add(self, files: Mapping[str, str], name: str = "", **options: str) -> list[FileInfo]:
        with self.loading() as add:
            return [add(self.upload(*file, name, **options), lambda *_: None) for file in files.items()]

    def ask(self, entity: str, relation: str, learn: bool = False, **where: str) -> Result:
        conditions = tuple(Condition(*pair) for pair in where.items())
        with self.read() as view:
            return view.ask(Question(entity, relation, conditions, learn=learn))

    def values(self, entity: str, relation: str, **where: str) -> list[str]:
        return [answer.value for answer in self.ask(entity, relation, **where).answers]

    def solve(self, *triples: tuple[str, str, str]) -> list[tuple[str, ...]]:
        """Each solution's values, in the order of the variables' names. `?x` is a variable."""

        def term(text: str) -> str | Variable:
            return Variable(text[1:]) if text[0] == "?" else text

        with self.read() as view:
            found = view.match([TriplePattern(term(s), r, term(o)) for s, r, o in triples])
            return sorted(tuple(value for _, value in sorted(s.bindings.items())) for s in found)

    def sources(self) -> dict[str, SourceInfo]:
        with self.read() as view:
            return {source.name: source for source in view.sources()}

    def relations(self) -> dict[str, RelationInfo]:
        with self.read() as view:
            return {relation.name: relation for relation in view.relations()}

    def version(self) -> int:
        with self.read() as view:
            return view.version


@pytest.fixture
def store(tmp_path: Path) -> Iterator[Store]:
    with Store(tmp_path) as store:
        yield store


def table(header: str, rows: Iterable[Iterable[object]]) -> str:
    return "\n".join([header, *(",".join(map(str, row)) for row in rows), ""])


def word(number: int) -> str:
    """A made-up name, far in spelling from that of any other number."""
    digits = f"{(number + 1) * 2_654_435_761 % 10**8:08}"
    pairs = zip(digits[::2], digits[1::2], strict=True)
    ends = ("a", "e", "i", "o", "u", "ar", "en", "il", "om", "us")
    return "".join("bdfgklmptv"[int(first)] + ends[int(second)] for first, second in pairs).title()
