"""The paper's two uses of an LLM: picking among candidates, and typing a pair from examples."""

from collections.abc import Mapping, Sequence
from typing import Literal

import numpy as np
from pydantic import BaseModel

from kgfusion.builders.ontologies.model import Predicate
from kgfusion.errors import LlmError, LlmReplyError
from kgfusion.llm.adapter import Example, Llm, configured
from kgfusion.llm.settings import HOW_TO_CONFIGURE
from kgfusion.ontology_matching.profiles import Profile
from kgfusion.ontology_matching.refinement import TYPES
from kgfusion.ontology_matching.similarities import Comparison, Pair

OPTIONS, SHOTS = 5, 50
"""The candidates shown for each concept, and the typed pairs shown as examples: the paper's numbers."""

SHOWN_CHARS = 200
"""Of a label or a definition, which keeps fifty examples within a prompt."""

_TYPE = (
    "You are a relation prediction expert. Give the SKOS relation from the subject to the object: exactMatch "
    "if they mean the same, broadMatch if the object is the broader, narrowMatch if it is the narrower."
)


class _Typed(BaseModel):
    relation: Literal["exactMatch", "broadMatch", "narrowMatch"]


def required_llm() -> Llm:
    if llm := configured():
        return llm
    raise LlmError(f"This method needs an LLM: {HOW_TO_CONFIGURE}.")


def pick(llm: Llm, comparison: Comparison, subject: int, options: Sequence[int], same: bool) -> int | None:
    """The object that the model picks, if any. Raises `LlmReplyError` if it does not answer in form."""
    wanted = "means the same as" if same else "is the closest match for"
    question = f"Which concept {wanted} this one? {_described(comparison.source, subject)}"
    chosen = llm.choose(question, [_described(comparison.target, option) for option in options])
    return None if chosen is None else options[chosen]


def shots(comparison: Comparison, known: Mapping[Pair, Predicate]) -> list[Example]:
    """Known pairs, or failing those is-a links and synonyms of the source, with the types in turn."""
    by_type: dict[Predicate, list[tuple[str, str]]] = {predicate: [] for predicate in TYPES}
    source, target = comparison.source.concepts, comparison.target.concepts
    for (s, t), predicate in sorted(known.items()):
        by_type.get(predicate, []).append((source[s].label, target[t].label))
    links = [(concept.label, source[parent].label) for concept in source for parent in concept.parents]
    own = ([(c.label, name) for c in source for name in c.synonyms[:1]], links, [(b, a) for a, b in links])
    random = np.random.default_rng(0)
    examples = []
    for (predicate, given), spare in zip(by_type.items(), own, strict=True):
        found = given or spare
        for turn, n in enumerate(random.permutation(len(found))[:SHOTS]):
            reply = _Typed.model_validate({"relation": predicate.value})
            examples.append((turn, Example(_pair(*found[n]), reply)))
    return [example for _, example in sorted(examples, key=lambda each: each[0])[:SHOTS]]


def type_of(llm: Llm, comparison: Comparison, pair: Pair, examples: Sequence[Example]) -> Predicate | None:
    """None if the model does not answer in form."""
    data = _pair(comparison.source.concepts[pair[0]].label, comparison.target.concepts[pair[1]].label)
    try:
        return Predicate(llm.call(_TYPE, data, _Typed, examples).relation)
    except LlmReplyError:
        return None


def _pair(subject: str, object_: str) -> dict[str, str]:
    return {"subject": subject[:SHOWN_CHARS], "object": object_[:SHOWN_CHARS]}


def _described(side: Profile, position: int) -> str:
    concept = side.concepts[position]
    under = "".join(f" (under {side.concepts[parent].label[:SHOWN_CHARS]})" for parent in concept.parents[:1])
    return f"{concept.label[:SHOWN_CHARS]}{under}: {concept.definition[:SHOWN_CHARS]}".removesuffix(": ")
