"""Everything that can be asked of one version of the store."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from kgfusion.errors import KgfusionError
from kgfusion.fusion.knowledge import ANY_RELATION
from kgfusion.fusion.trust import Trust
from kgfusion.query import asking, patterns
from kgfusion.query.graph import FusedGraph
from kgfusion.query.requests import Condition, Question, TriplePattern
from kgfusion.query.results import Description, FileInfo, NameHit, RelationInfo, Result, Solution, SourceInfo

# Two sources are shown as copying when they share this much of their errors.
SUSPECTED_COPYING = 0.5


class View:
    def __init__(self, graph: FusedGraph, observe: Callable[[FusedGraph, asking.Outcome], None]) -> None:
        self.graph, self._observe = graph, observe
        self.version = graph.snapshot.version
        self._catalog = graph.snapshot.catalog

    def ask(self, question: Question) -> Result:
        [result] = self.ask_many([question])
        if isinstance(result, KgfusionError):
            raise result
        return result

    def ask_many(self, questions: Sequence[Question]) -> list[Result | KgfusionError]:
        results: list[Result | KgfusionError] = []
        for outcome in asking.answer(self.graph, questions):
            if isinstance(outcome, KgfusionError):
                results.append(outcome)
            else:
                self._observe(self.graph, outcome)
                results.append(asking.result(self.graph, outcome))
        return results

    def match(self, triples: Sequence[TriplePattern], sources: Sequence[str] = ()) -> Iterator[Solution]:
        return patterns.match(self.graph, triples, self.graph.source_ids(sources))

    def describe(self, entity: str, where: Sequence[Condition] = ()) -> Description:
        return asking.describe(self.graph, entity.strip(), where)

    def search(self, text: str, limit: int) -> list[NameHit]:
        """The names that a question would match, and then the nearest others."""
        asking.check_texts(text=text)
        [resolution] = self.graph.resolve([text])
        matched = {member.name for entity in resolution.entities for member in entity.members}
        cosines = dict.fromkeys(matched, 0.0) | dict(self.graph.lookups.similar_names([text], limit)[0])
        names = sorted(cosines, key=lambda name: (name not in matched, -cosines[name], name))[:limit]
        records = self.graph.lookups.records_named(names)
        sources = (
            {claim.source for record in records.get(name, ()) for claim in record.claims} for name in names
        )
        return [
            NameHit(
                name,
                min(cosines[name], 1),
                name in matched,
                tuple(sorted(self._catalog.sources[id].name for id in ids)),
            )
            for name, ids in zip(names, sources, strict=True)
        ]

    def relations(self) -> list[RelationInfo]:
        infos = []
        for relation in self.graph.vocabulary.relations:
            fields = [self._catalog.fields[id] for id in relation.fields]
            where = tuple((self._catalog.files[field.file].name, field.name) for field in fields)
            infos.append(
                RelationInfo(
                    relation.name, where, sum(field.claims for field in fields), relation.multi_valued
                )
            )
        return sorted(infos, key=lambda info: (-info.claims, info.name))

    def files(self) -> list[FileInfo]:
        counts = Counter(file for source in self._catalog.sources.values() for file in source.files)
        files = sorted(self._catalog.files.values(), key=lambda file: file.name)
        return [FileInfo(file.name, file.filename, file.report, counts[file.id]) for file in files]

    def sources(self) -> list[SourceInfo]:
        snapshot, sources = self.graph.snapshot, self._catalog.sources
        knowledge = snapshot.knowledge
        overall = Trust(list(sources), [""] * len(sources), knowledge).overall().tolist()
        cells = [(int(key[1]), str(key[2])) for key in knowledge.tally if key[0] == "right" and len(key) == 3]
        refined = Trust([id for id, _ in cells], [key for _, key in cells], knowledge).on_relation().tolist()
        by_relation: dict[int, dict[str, float]] = {id: {} for id in sources}
        for (id, key), trust in zip(cells, refined, strict=True):
            by_relation[id][snapshot.vocabulary.by_key[key].name] = trust
        infos = [
            SourceInfo(
                source.name,
                tuple(self._catalog.files[file].name for file in source.files),
                source.claims,
                trust,
                max(map(snapshot.thresholds.of, source.files)),
                source.prior,
                by_relation[id],
                {
                    sources[o].name: share
                    for o, share in knowledge.copying.get(ANY_RELATION, {}).get(id, {}).items()
                    if share >= SUSPECTED_COPYING
                },
            )
            for (id, source), trust in zip(sources.items(), overall, strict=True)
        ]
        return sorted(infos, key=lambda info: info.name)
