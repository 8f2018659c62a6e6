"""The claims that a text makes, as a model reads them.

Models miscount characters, so the model quotes its evidence and the quotation is looked up. A claim is kept
only if its quotation is in the passage, its value is in the quotation, and its subject is in what was shown.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from pydantic import BaseModel, ConfigDict

from kgfusion.llm.adapter import Example, Llm
from kgfusion.llm.passages import passages

CONTEXT_CHARS = 400
"""Of the text's opening, and of what comes just before a passage: where its pronouns' names usually are."""

MAX_RELATION_CHARS = 80
"""The one part of a claim that is in the model's own words. Anything longer is not a relation's name."""

_INSTRUCTIONS = """List the factual claims that `text` makes. `earlier` only tells you whom its pronouns mean.
For each claim give:
- subject: the name of the thing that the claim is about, as written, and never a pronoun
- relation: one to three words, like the header of a table's column
- value: one value, copied exactly from the text; make one claim for each item of a list
- negated: true if the text denies it
- quote: the shortest part of `text` that makes the claim, copied exactly, with the value in it
Leave out opinions, questions, guesses and orders. Add nothing that you know from elsewhere."""

_PRONOUNS = frozenset({"i", "you", "he", "she", "we", "they", "his", "her", "its", "their", "this", "it"})
_GAP = r"[*_`]{0,3}\s+[*_`]{0,3}"
"""What may stand between two words of a quotation: models leave out Markdown's emphasis."""
_UNSPACED = "\u0e00-\u0eff\u1100-\u11ff\u3040-\u9fff\uac00-\ud7af"
_WORD = re.compile(rf"[^\W_{_UNSPACED}]")
"""A letter or digit of a script whose words stand apart."""


@dataclass(frozen=True)
class Extracted:
    subject: str
    relation: str
    value: str
    """Exactly as the text writes it, somewhere in `text[start:end]`."""
    negated: bool
    start: int
    end: int
    """`text[start:end]` are the words that make the claim."""


@dataclass(frozen=True)
class Reading:
    """What the model found in one passage."""

    claims: list[Extracted]
    dropped: int
    """How many more it gave that the text does not bear out."""


class _Claim(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, str_strip_whitespace=True)

    subject: str
    relation: str
    value: str
    negated: bool
    quote: str


class _Claims(BaseModel):
    claims: list[_Claim]


_EXAMPLE = Example(
    {"earlier": "", "text": "Vell Bridge opened in 1932. It was not designed by Ana Ruiz. What a view!"},
    _Claims(
        claims=[
            _Claim(
                subject="Vell Bridge",
                relation="opened",
                value="1932",
                negated=False,
                quote="Vell Bridge opened in 1932",
            ),
            _Claim(
                subject="Vell Bridge",
                relation="designer",
                value="Ana Ruiz",
                negated=True,
                quote="It was not designed by Ana Ruiz",
            ),
        ]
    ),
)


def extract(llm: Llm, text: str) -> list[Extracted]:
    """The claims in the order of the text. It makes one `Llm.call` for each passage."""
    return [claim for start, end in passages(text) for claim in read_passage(llm, text, start, end).claims]


def read_passage(llm: Llm, text: str, start: int, end: int) -> Reading:
    """The claims of `text[start:end]`, with their places in the whole text."""
    passage, earlier = text[start:end], _earlier(text, start)
    given = llm.call(_INSTRUCTIONS, {"earlier": earlier, "text": passage}, _Claims, [_EXAMPLE]).claims
    found = [_located(claim, passage, earlier, start) for claim in given]
    kept = dict.fromkeys(claim for claim in found if claim)
    return Reading(sorted(kept, key=lambda claim: claim.start), found.count(None))


def _earlier(text: str, start: int) -> str:
    if start <= 2 * CONTEXT_CHARS:
        return text[:start]
    return f"{text[:CONTEXT_CHARS]} … {text[start - CONTEXT_CHARS : start]}"


def _located(claim: _Claim, passage: str, earlier: str, offset: int) -> Extracted | None:
    relation = " ".join(claim.relation.split())
    subject = next(_occurrences(claim.subject, passage), None) or next(
        _occurrences(claim.subject, earlier), None
    )
    if not subject or subject[0].lower() in _PRONOUNS or not 0 < len(relation) <= MAX_RELATION_CHARS:
        return None
    values = list(_occurrences(claim.value, passage))
    for quote in _occurrences(claim.quote, passage):
        for value in values:
            if quote.start() <= value.start() and value.end() <= quote.end():
                name, span = " ".join(subject[0].split()), (offset + quote.start(), offset + quote.end())
                return Extracted(name, relation, value[0], claim.negated, *span)
    return None


def _occurrences(words: str, text: str) -> Iterator[re.Match[str]]:
    """Where the words stand whole, in any case, spacing and style of quotation mark."""
    if not words or len(words) > len(text):
        return
    pattern = _GAP.join(map(re.escape, words.split()))
    pattern = re.sub('["“”]', '["“”]', re.sub("['‘’]", "['‘’]", pattern))
    for found in re.finditer(pattern, text, re.IGNORECASE):
        if not (_splits_word(text, found.start()) or _splits_word(text, found.end())):
            yield found


def _splits_word(text: str, at: int) -> bool:
    """Whether a cut here takes 19 out of 1932, 500 out of 1,500 or 5 out of -5."""
    if at == 0:
        return False
    around = text[max(at - 2, 0) : at + 2]
    in_number = re.search(r"\d[.,]\d", around) or re.match(r"[\s(][-−]\d", around)
    return bool(in_number or (_WORD.match(text, at - 1) and _WORD.match(text, at)))
