"""Nouns that call an entity another kind of thing than the sources do."""

from itertools import pairwise, takewhile

from kgfusion.matching.relation_keys import singular
from kgfusion.query.graph import Fact, FusedGraph
from kgfusion.values.text import words as words_of
from kgfusion.verification.clauses import first_clause
from kgfusion.verification.sentences import Group, Sentence
from kgfusion.verification.tokens import Token
from kgfusion.verification.verdicts import Span
from kgfusion.verification.wording import wording

_CLASSIFYING = frozenset({"type", "kind", "category", "class"})


def wrong_kinds(graph: FusedGraph, sentence: Sentence) -> list[Span]:
    """They are left unchecked, not refuted: a book may be a film too."""
    families, spans = wording().families, []
    for group in sentence.groups:
        facts = group.members[0].facts
        for noun in _nouns(group) if facts else ():
            said = families.get(singular(noun.word))
            if said and (known := _families(graph, facts)) and known.isdisjoint(said):
                spans.append(Span(noun.start, noun.end))
    return spans


def _nouns(group: Group) -> list[Token]:
    """Those of "the novel X" and of "X is a long novel"."""
    nouns, after = group.before[-1:], first_clause(group.after)
    for at, (verb, article) in enumerate(pairwise(after[:3])):
        if verb.word in ("is", "was") and article.word in ("a", "an"):
            words = takewhile(lambda token: token.word not in wording().grammar, after[at + 2 :])
            nouns += [token for token in words if singular(token.word) in wording().families][-1:]
    return nouns


def _families(graph: FusedGraph, facts: list[Fact]) -> set[str]:
    """Going by the fields that name the entity's records, and by the type that they give it."""
    vocabulary = graph.vocabulary
    fields = graph.snapshot.catalog.fields
    files = {fields[claim.field].file for member in facts[0].entity.members for claim in member.record.claims}
    naming = (fields[id] for each in vocabulary.by_key.values() if each.naming for id in each.fields)
    texts = [field.name for field in naming if field.file in files]
    for fact in facts:
        if fact.claims.item.relation in _CLASSIFYING:
            texts += [fact.claims.values[value].text for value in fact.fused.accepted]
    words = {singular(word) for text in texts for word in words_of(text)}
    return {family for word in words for family in wording().families.get(word, ())}
