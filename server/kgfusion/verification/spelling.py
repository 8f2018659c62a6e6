"""What the spelling of words shows of whether they are a name, and how a value may be shortened."""

from collections.abc import Iterator, Sequence

from kgfusion.matching.thesaurus import thesaurus
from kgfusion.values.name_words import GIVEN_NAMES
from kgfusion.values.text import words as words_of
from kgfusion.verification.comparing import unbracketed
from kgfusion.verification.tokens import Token
from kgfusion.verification.wording import wording


def is_fuller(name: str, said: str) -> bool:
    """Whether a person's name only adds middle names to the one said."""
    full, short = words_of(name), words_of(said)
    return len(full) > 2 and short == [full[0], full[-1]] and (full[0] in GIVEN_NAMES or len(full[1]) == 1)


def ends_in_kind(words: Sequence[Token]) -> bool:
    """ "Vellmar airport" is a name for all its small letter, and so is a long one."""
    return wording().is_kind(words[-1].word) or sum(token.capital for token in words) > 2


def is_lower(token: Token) -> bool:
    return token.word.isalpha() and token.word.islower() and not token.capital


def is_marked(words: Sequence[Token]) -> bool:
    """Whether ordinary words are set off as a name."""
    return any(token.capital and (token.quoted or not token.opening) and token.word != "i" for token in words)


def is_ordinary(word: str, following: Sequence[Token] = ()) -> bool:
    """Whether a sentence's first word would have no capital elsewhere."""
    english = wording()
    if word in english.grammar or word in english.chat or word in english.denying or word in english.doubting:
        return True
    if following and following[0].capital:
        return False
    listed = english.is_light(word) or english.is_relational(word) or word in thesaurus().known
    return listed or (len(word) > 6 and word.endswith(("ed", "ly")))


def spellings(value: str, relation_roots: set[str], *, person: bool) -> Iterator[str]:
    """The value, and what a writer may shorten it to: "English" for the language "English language"."""
    yield value
    yield (bare := unbracketed(value))
    yield bare.removeprefix("The ")
    if bare[-1:].islower() and not person:
        yield from (f"{bare}s", f"{bare}es")
    if not person:
        parts = bare.split(",")
        yield from (",".join(parts[:count]) for count in range(1, len(parts)))
        *most, last = bare.split(" ")
        if most and last.islower() and (wording().root(last) in relation_roots or wording().is_kind(last)):
            yield " ".join(most)
    if len(halves := bare.split(" and ")) == 2 and all(" " in half for half in halves):
        yield from halves
