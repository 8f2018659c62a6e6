"""The English of `wording.txt`: word classes, and the words with which sentences state relations."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.resources import files

from snowballstemmer.english_stemmer import EnglishStemmer  # type: ignore[import-untyped]

from kgfusion.matching.relation_keys import singular
from kgfusion.matching.thesaurus import sections_of

# What is left of a word without its "-er" must be this long: "owner" gives "own", and "her" is kept.
_SHORTEST_ROOT = 3


class Wording:
    def __init__(self, text: str) -> None:
        sections = sections_of(text)

        def listed(section: str) -> frozenset[str]:
            return frozenset(word for line in sections[section] for word in line.split())

        def pairs(section: str) -> Iterator[tuple[str, str]]:
            for heads, others in (line.split(": ") for line in sections[section]):
                words = others.split(", ") if section == "peoples" else others.replace(",", " ").split()
                yield from ((head, word) for head in heads.split(", ") for word in words)

        self._base = {form: base for base, form in pairs("irregular")}
        self.root = lru_cache(maxsize=1 << 15)(self._root)
        self.auxiliaries, self.prepositions = listed("auxiliaries"), listed("prepositions")
        self.grammar = listed("grammar") | self.auxiliaries | self.prepositions
        self.chat, self.doubting, self.denying = listed("chat"), listed("doubting"), listed("denying")
        self.comparing, self.adding, self.unlike = listed("comparing"), listed("adding"), listed("unlike")
        self.heads, self._past, self.no_roles = listed("heads"), listed("past"), listed("no roles")
        self.peoples = {people: country for country, people in pairs("peoples")}
        self.shifting, self.opposing = listed("shifting"), listed("opposing")
        self._kinds, self.telling = listed("kinds"), listed("telling")
        self.families: dict[str, set[str]] = {}
        """By a noun, the families of things that it may name."""
        for family, noun in pairs("families"):
            self.families.setdefault(noun, set()).add(family)
        self._light = frozenset(map(self.root, listed("light")))
        self.cues: dict[frozenset[str], set[str]] = defaultdict(set)
        """By the roots of some words of a relation's name, the roots that state it."""
        for name, word in pairs("cues"):
            self.cues[frozenset(map(self.root, name.split()))].add(self.root(word))
        self._relational = frozenset[str]().union(*self.cues, *self.cues.values())

    def is_kind(self, word: str) -> bool:
        return word in self._kinds or singular(word) in self._kinds

    def is_light(self, word: str) -> bool:
        """Whether the word claims nothing by itself."""
        listed = word in self.grammar or self.is_kind(word) or self.root(word) in self._light
        return listed and word not in self.telling

    def is_relational(self, word: str) -> bool:
        return self.root(word) in self._relational

    def is_verb(self, word: str) -> bool:
        """Whether the word looks like the start of a predicate."""
        if word in self.auxiliaries or word in self._past or (word.endswith("ed") and word != "speed"):
            return True
        plural = word.endswith(("ers", "ors", "ss", "us", "is", "'s")) or self.is_kind(word)
        return word.endswith("s") and word.isalpha() and word not in self.grammar and not plural

    def _root(self, word: str) -> str:
        """The part that "direct", "directed" and "director" share."""
        stem: str = EnglishStemmer().stemWord(self._base.get(word, word))  # A stemmer serves one thread.
        for ending in ("er", "or", "e", "i"):
            if stem.endswith(ending) and len(stem) - len(ending) >= _SHORTEST_ROOT:
                return stem.removesuffix(ending)
        return stem


@cache
def wording() -> Wording:
    return Wording(files("kgfusion.verification").joinpath("wording.txt").read_text("utf-8"))
