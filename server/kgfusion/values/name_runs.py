"""Splits names that were run together, with the help of the other claims on the same item."""

from collections.abc import Iterable
from itertools import pairwise

from kgfusion.values.name_lists import Mention, Token, at_marks, count_spelled, cut, name_of
from kgfusion.values.name_words import GENERATIONS, GIVEN_NAMES
from kgfusion.values.names import Name, same_person

_LONGEST_NAME = 3  # Spelled-out words. Longer names exist, but two short ones in a row are likelier.
_LONGEST_UNSPLIT = 5  # With more words than this it is a list, whether or not anything shows the seams.
_SHORTEST_GLUED = 3  # Letters. Shorter words turn up inside names by chance.
_LONGEST_GLUED = 40  # Letters in two long names.


class KnownNames:
    """The names that an item's claims give on their own."""

    def __init__(self, names: Iterable[Name]) -> None:
        self._initials: dict[tuple[str, ...], set[str]] = {}
        self._bearers: dict[str, set[Name]] = {}
        self._pairs: dict[str, set[tuple[str, ...]]] = {}
        self._frayed = False
        for name in names:
            self._frayed |= len(name.words) == 1 or len(name.spelled) > _LONGEST_NAME
            for word in name.spelled if len(name.spelled) == 2 else ():
                self._pairs.setdefault(word, set()).add(name.spelled)
            if 0 < len(name.spelled) <= _LONGEST_NAME + 1:
                self._initials.setdefault(name.spelled, set()).update(name.words)
                if len(name.words) > 1:
                    self._bearers.setdefault(name.words[-1], set()).add(name)

    def split(self, mention: Mention) -> list[Mention]:
        """The mention as several, if it holds names that are known."""
        parts = at_marks(mention, ",&")
        if len(parts) > 1:
            return parts if self._are_people(mention, parts) else self._inverted_and_next(mention, parts)
        spelled = [i for i, token in enumerate(mention) if token.spelled]
        seams = {0, len(spelled)}
        at = 0
        while at < len(spelled):
            size = next((n for n in (2, 3) if self._knows(mention, spelled, at, n)), 0)
            if size:
                seams |= {at, at + size}
            at += size or 1
        places = [self._seam(mention, spelled, seam) for seam in sorted(seams)[1:-1]]
        pieces = [name for piece in _without_strays(cut(mention, places)) for name in split_unaided(piece)]
        return [name for piece in pieces for name in self._shed_stray(piece)]

    def _shed_stray(self, mention: Mention) -> list[Mention]:
        """Parts "Reyes Omar Lund" into a known name and half of another, if the item shows broken lists."""
        spelled = [i for i, token in enumerate(mention) if token.spelled]
        if not self._frayed or len(spelled) != _LONGEST_NAME:
            return [mention]
        for seam, stray in ((1, spelled[0]), (2, spelled[2])):
            pair = name_of(tuple(mention[i] for i in spelled if i != stray)).spelled
            middle_name = _is_given(mention, stray) and _is_given(mention, spelled[1])
            if pair in self._initials and not middle_name and self._is_another(mention[stray], pair):
                return cut(mention, [self._seam(mention, spelled, seam)])
        return [mention]

    def _inverted_and_next(self, mention: Mention, parts: list[Mention]) -> list[Mention]:
        """Parts "Reyes, Omar Lund" in the same way."""
        pair = name_of(mention[:-1]).spelled
        known = len(parts[-1]) > 1 and len(pair) == 2 and pair in self._initials
        if self._frayed and known and not _is_given(mention, -1) and self._is_another(mention[-1], pair):
            return cut(mention, [len(mention) - 1])
        return [mention]

    def _is_another(self, token: Token, name: tuple[str, ...]) -> bool:
        """Whether the word belongs to a known person who has nothing in common with `name`."""
        return any(set(name).isdisjoint(owner) for owner in self._pairs.get(token.words[0], ()))

    def _are_people(self, mention: Mention, parts: list[Mention]) -> bool:
        """Tells the two surnames of "Reyes, Lund" from the one person "Reyes, Omar"."""
        names = [name_of(part) for part in parts]
        together = name_of(mention)

        def is_person(name: Name) -> bool:
            if len(name.spelled) != 1:
                return name.spelled in self._initials
            surname = name.words[-1]
            bearers = self._bearers.get(surname, ()) if surname in name.spelled else ()
            return surname not in GIVEN_NAMES and any(not same_person(together, bearer) for bearer in bearers)

        return all(map(is_person, names))

    def _knows(self, mention: Mention, spelled: list[int], at: int, size: int) -> bool:
        """Whether `size` spelled words from `at` are a known name, perhaps with a middle name added."""
        if at + size > len(spelled) or size == len(spelled):
            return False
        tokens = tuple(mention[i] for i in spelled[at : at + size])
        return any(name_of(form).spelled in self._initials for form in (tokens, (tokens[0], tokens[-1])))

    def _seam(self, mention: Mention, spelled: list[int], seam: int) -> int:
        """Initials between two names go to the second, unless the first is known to have them."""
        before = tuple(mention[i] for i in spelled[max(seam - 2, 0) : seam])
        owned = GENERATIONS | self._initials.get(name_of(before).spelled, set())
        place = spelled[seam - 1] + 1
        while place < spelled[seam] and (mention[place].words[0] in owned or _ends_in_initial(mention)):
            place += 1
        return place


def glued_words(names: Iterable[Name]) -> dict[str, int]:
    """Words such as "omarlund" that are the ends of two other names, with where the first one ends."""
    owners: dict[str, set[tuple[str, ...]]] = {}
    for name in names:
        for word in name.spelled:
            owners.setdefault(word, set()).add(name.spelled)
    return {
        word: seam
        for word in owners
        if len(word) <= _LONGEST_GLUED
        for seam in range(_SHORTEST_GLUED, len(word) - _SHORTEST_GLUED + 1)
        if word[:seam] in owners and word[seam:] in owners
        if owners[word[:seam]].isdisjoint(owners[word[seam:]])
    }


def may_be_several(mention: Mention) -> bool:
    """Whether other claims could show the mention to be more than one name."""
    return count_spelled(mention) > 1 and (len(mention) >= _LONGEST_NAME or any(t.joint for t in mention[1:]))


def split_unaided(mention: Mention) -> list[Mention]:
    """Split a long run where a common given name or an initial shows that a new name starts."""
    spelled = [i for i, token in enumerate(mention) if token.spelled]
    if len(spelled) <= _LONGEST_NAME or any(token.joint for token in mention[1:]):
        return [mention]
    surname_first = _ends_in_initial(mention) or (not _is_given(mention, 0) and _is_given(mention, 1))
    seams = [0]
    for at in range(2, len(spelled) - 1):
        if at - seams[-1] < 2:
            continue
        if surname_first:
            starts = _is_given(mention, spelled[at + 1]) and not _is_given(mention, spelled[at])
        else:
            starts = _is_given(mention, spelled[at]) or len(mention[spelled[at] + 1].words[0]) == 1
        if starts:
            seams.append(at)
    for start, end in pairwise([*seams, len(spelled)]):
        if len(spelled) > _LONGEST_UNSPLIT and (end - start) % 2 == 0:
            seams.extend(range(start + 2, end, 2))
    return cut(mention, [spelled[at] if surname_first else spelled[at - 1] + 1 for at in sorted(seams)[1:]])


def _is_given(mention: Mention, place: int) -> bool:
    return mention[place].words[0] in GIVEN_NAMES


def _ends_in_initial(mention: Mention) -> bool:
    return not mention[-1].spelled and len(mention[-1].words[0]) == 1


def _without_strays(pieces: list[Mention]) -> list[Mention]:
    """A lone word is no name: it is joined to the one before it, or at the start to the one after."""
    joined: list[Mention] = []
    for piece in pieces:
        if joined and 1 in (len(piece), len(joined[-1])):
            joined[-1] += piece
        else:
            joined.append(piece)
    return joined
