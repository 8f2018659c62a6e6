"""The meanings that a relation's words can have, by the general thesaurus in `thesaurus.txt`."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.resources import files
from itertools import islice, product

from rapidfuzz import process
from rapidfuzz.distance import OSA

from kgfusion.matching.relation_keys import key_parts, singular

Phrase = tuple[str, ...]

# In a shorter word one edit too often makes another word.
_SHORTEST_MISSPELLING = 5
# Shorter pieces turn up by chance inside unrelated words.
_SHORTEST_PIECE = 3
# Readings multiply with each word, and a name can be a whole survey question.
_MOST_READINGS = 48
_MOST_WORDS = 8
_VOWELS = frozenset("aeiouy")


def sections_of(text: str) -> dict[str, list[str]]:
    """The lines of a word list under each `[heading]`, without its comments."""
    sections: dict[str, list[str]] = {}
    for line in text.splitlines():
        if line.startswith("["):
            lines = sections[line.strip("[]")] = []
        elif line and not line.startswith("#"):
            lines.append(line)
    return sections


class Thesaurus:
    """Synonyms, words that go without saying, and words that are known to differ."""

    def __init__(self, text: str) -> None:
        sections = sections_of(text)

        self._meanings: dict[Phrase, list[Phrase]] = defaultdict(list)
        for line in sections["same"]:
            meaning, *others = (key_parts(name)[0] for name in line.split(","))
            for phrase in others:
                self._meanings[phrase].append(meaning)
        self._implied, self._narrower = _qualifiers(sections["implied"]), _qualifiers(sections["narrower"])
        self.shifting = _words(sections["shifting"])
        self._well_spelt = _words(sections.pop("spelt"))
        self.known = _words([line for lines in sections.values() for line in lines]).union(
            *self._meanings, *(meaning for meanings in self._meanings.values() for meaning in meanings)
        )
        self._spellings = sorted(self.known)
        self.readings = lru_cache(maxsize=1 << 14)(self._readings)

    def implies(self, rest: frozenset[str], extra: str) -> bool:
        """Whether `extra` goes without saying beside the other words, as "release" does beside "year"."""
        return any((extra, head) in self._implied for head in (*rest, "*"))

    def narrows(self, extra: str, head: str) -> bool:
        """Whether `extra` makes one kind of `head`, as "departure" does of "gate"."""
        return (extra, head) in self._narrower

    def _readings(self, phrase: Phrase) -> tuple[Phrase, ...]:
        """The phrase itself, then with its words mended and its synonyms replaced by their meanings."""
        if len(phrase) > _MOST_WORDS:
            return (phrase,)
        mended = key_parts(" ".join(piece for word in phrase for piece in self._mend(word)))[0]
        rewritten = islice(self._rewrite(mended), _MOST_READINGS)
        # Two words of one name are not synonyms: a cost price is not just a price.
        return tuple(
            dict.fromkeys([phrase, *(words for words in rewritten if len(set(words)) == len(words))])
        )

    def _rewrite(self, phrase: Phrase) -> Iterator[Phrase]:
        if not phrase:
            yield ()
        for end in range(len(phrase), 0, -1):
            for start in [*self._meanings.get(phrase[:end], ()), *([phrase[:1]] if end == 1 else [])]:
                for rest in self._rewrite(phrase[end:]):
                    yield start + rest

    def _mend(self, word: str) -> Phrase:
        """An unknown word as known ones, if it is two run together, misspelt, or without its vowels."""
        if word in self.known or word in self._well_spelt or not word.isalpha():
            return (word,)
        for cut in range(_SHORTEST_PIECE, len(word) - _SHORTEST_PIECE + 1):
            if word[:cut] in self.known and word[cut:] in self.known:
                return word[:cut], word[cut:]
        if len(word) >= _SHORTEST_PIECE and _VOWELS.isdisjoint(word[1:]):
            meant = [known for known in self._spellings if known[0] == word[0] and _skeleton(known) == word]
        else:
            close = process.extract(word, self._spellings, scorer=OSA.distance, score_cutoff=1)
            meant = [known for known, _, _ in close if is_slip(word, known, _VOWELS)]
        return (meant[0],) if len(meant) == 1 else (word,)


@cache
def thesaurus() -> Thesaurus:
    """The thesaurus that ships with the package."""
    return Thesaurus(files("kgfusion.matching").joinpath("thesaurus.txt").read_text("utf-8"))


def is_slip(a: str, b: str, confusable: frozenset[str] = frozenset()) -> bool:
    """Whether two words differ by one slip: a letter moved, dropped, or changed for a `confusable` one.

    Any other change, or one at either end, more often makes another word: lender, gender; trainer,
    trainee.
    """
    if min(len(a), len(b)) < _SHORTEST_MISSPELLING or a[0] != b[0] or OSA.distance(a, b) != 1:
        return False
    if sorted(a) == sorted(b):
        return True
    if len(a) != len(b):
        return a[-1] == b[-1]
    changed = next({x, y} for x, y in zip(a, b, strict=True) if x != y)
    return a[-1] == b[-1] and (changed <= confusable or changed == {"s", "z"})


def _words(lines: list[str]) -> frozenset[str]:
    return frozenset(singular(word.rstrip(",")) for line in lines for word in line.split())


def _qualifiers(lines: list[str]) -> set[tuple[str, str]]:
    sides = (line.split(":") for line in lines)
    return {pair for extras, heads in sides for pair in product(_words([extras]), _words([heads]))}


def _skeleton(word: str) -> str:
    return word[0] + "".join(letter for letter in word[1:] if letter not in _VOWELS)
