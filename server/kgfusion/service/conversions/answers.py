"""The parts that answers are made of."""

from collections.abc import Iterable

from kgfusion.query.results import Answer, EntityRef, Evidence, Missing, Namesake, Status
from kgfusion.v1 import answers_pb2 as pb

STATUSES = {status: pb.Status.Value(f"STATUS_{status.name}") for status in Status}
MISSING = {None: pb.MISSING_UNSPECIFIED} | {why: pb.Missing.Value(f"MISSING_{why.name}") for why in Missing}


def evidence_message(evidence: Evidence) -> pb.Evidence:
    return pb.Evidence(
        source=evidence.source,
        file=evidence.file,
        place=evidence.place,
        entity=evidence.entity,
        relation=evidence.relation,
        text=evidence.text,
        match_score=evidence.match_score,
        trustworthiness=evidence.trustworthiness,
        independence=evidence.independence,
    )


def answer_message(answer: Answer) -> pb.Answer:
    return pb.Answer(
        value=answer.value,
        veracity=answer.veracity,
        evidence=map(evidence_message, answer.evidence),
        claim_count=len(answer.evidence),
        supported_by=answer.supported_by,
    )


def entity_message(entity: EntityRef | None) -> pb.Entity | None:
    return None if entity is None else pb.Entity(id=entity.id, name=entity.name, iri=entity.iri)


def fact_messages(facts: Iterable[tuple[str, str]]) -> list[pb.Fact]:
    return [pb.Fact(relation=relation, value=value) for relation, value in facts]


def namesake_message(namesake: Namesake) -> pb.Namesake:
    return pb.Namesake(
        entity=entity_message(namesake.entity), facts=fact_messages(namesake.facts), sources=namesake.sources
    )
