"""The people in one cell, as far as its own punctuation tells them apart."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from kgfusion.values.name_words import GENERATIONS, GIVEN_NAMES, ORGANISATIONS, PARTICLES, TITLES
from kgfusion.values.names import Name, is_spelled
from kgfusion.values.text import MARKS, PAD, masked, words

_LETTERS = rf"[\w{MARKS}{PAD}]"
_PIECE = re.compile(
    r"(?P<stop>[(\[][^()\[\]]{0,200}[)\]]|[()\[\]:]|(?i:\bet\.? ?al\b\.?|\band others\b|\beds?\.(?! ?\w)))"
    r"|(?P<title>(?<=, )\d{4}-(?:\d{4})?|(?i:\bph\. ?d\b\.?|(?<=, )m\.d\.$))"
    rf"|(?P<joint>[,/&+]|(?i:\b(?:and|with|und)\b(?![-'’])))"
    rf"|(?P<word>[^\W_]{_LETTERS}*(?:[-'’?]{_LETTERS}+)*\.?)"
)
# "TedHummel" is two names' ends, but "McGraw", "DeLuca" and "MacLeod" are not.
_SEAM = re.compile(r"(?<=[a-z]{2})(?<!Mac)(?<!Van)(?<!Del)(?<!Fitz)(?=[A-Z][a-z])")
_BARE_INITIALS = re.compile(r"(?!ng|st|mc|wm)[b-df-hj-np-tv-xz]{2,3}")
_SURNAME = re.compile(r" [^\W\d_]+\.?(?:$|[,/&]| and )")


class Token(NamedTuple):
    """One written word of a name: its place in the cell, and the `joint` ("," "&" or "") before it."""

    start: int
    end: int
    words: tuple[str, ...]
    joint: str
    spelled: bool


Mention = tuple[Token, ...]


def is_organisation(text: str) -> bool:
    """Whether the text is one firm or institution: "Smith, Jones & Co", but not "Ida Berg, Tide Press"."""
    found = words(text)
    if len(found) < 2 or not (found[-1] in ORGANISATIONS or (found[0] in ORGANISATIONS and found[1] == "of")):
        return False
    parts = text.split(",")
    return "/" not in text and (len(parts) == 1 or min(len(words(parts[0])), len(words(parts[-1]))) == 1)


def mentions(text: str, glued: Mapping[str, int]) -> list[Mention]:
    """Split at commas, slashes, "and" and roles. A run of names with nothing between them stays whole.

    `glued` gives the folded words that are known to be two, and where the first ends.
    """
    return [name for run in _runs(text, glued) for part in _at_joints(run) for name in _at_commas(part)]


def name_of(mention: Mention) -> Name:
    """The name that a mention spells, with "Reyes, Omar" turned round."""
    comma = next((i for i, token in enumerate(mention) if i and token.joint == ","), 0)
    found = [word for token in (*mention[comma:], *mention[:comma]) for word in token.words]
    generation = next((word for word in found if word in GENERATIONS), "")
    return Name(tuple(word for word in found if word != generation) or (generation,), generation)


def count_spelled(tokens: Sequence[Token]) -> int:
    return sum(token.spelled for token in tokens)


def cut(tokens: Mention, places: Sequence[int]) -> list[Mention]:
    """The tokens in pieces, each of which starts at one of `places` or at the start."""
    return [tokens[start:end] for start, end in pairwise((0, *places, len(tokens))) if start < end]


def at_marks(tokens: Mention, marks: str) -> list[Mention]:
    return cut(tokens, [i for i, token in enumerate(tokens) if token.joint and token.joint in marks])


def _runs(text: str, glued: Mapping[str, int]) -> Iterator[Mention]:
    """The words between remarks in brackets, without titles and roles."""
    plain = masked(text)
    tokens: list[Token] = []
    joint = ""
    for piece in _PIECE.finditer(plain):
        if piece.lastgroup == "joint":
            joint = "," if piece[0] == "," else "&"
        elif piece.lastgroup == "word":
            for token in _tokens(piece, joint, glued):
                if token.words[0] in GENERATIONS and tokens:
                    token = token._replace(joint="")
                tokens.append(token)
                joint = ""
        # In "William (Bill) Hart" the name goes on after the brackets.
        elif piece.lastgroup == "stop" and tokens and not _interrupts(tokens, piece):
            yield tuple(tokens)
            tokens = []
    if tokens:
        yield tuple(tokens)


def _interrupts(tokens: Sequence[Token], remark: re.Match[str]) -> bool:
    unfinished = not tokens[-1].joint and count_spelled(tokens[-3:]) < 2
    return (
        unfinished
        and TITLES.isdisjoint(words(remark[0]))
        and bool(_SURNAME.match(remark.string, remark.end()))
    )


def _tokens(piece: re.Match[str], joint: str, glued: Mapping[str, int]) -> Iterator[Token]:
    start, whole = piece.start(), piece[0]
    seam = glued.get(whole.lower())
    for written in (whole[:seam], whole[seam:]) if seam else _SEAM.split(whole):
        found = tuple(words(written.replace("?", "")))
        end = start + len(written)
        if found and not (len(found) == 1 and found[0] in TITLES):
            generation = found[0] in GENERATIONS
            if len(found) == 1 and not generation and _BARE_INITIALS.fullmatch(found[0]):
                found = tuple(found[0])
            spelled = not generation and any(map(is_spelled, found))
            # A full stop belongs to an initial, but after a whole word it ends the sentence.
            stop = spelled and written.endswith(".") and len(written) > len("Wm.")
            yield Token(start, end - stop, found, joint, spelled)
            joint = ""
        start = end


def _at_joints(tokens: Mention) -> list[Mention]:
    """Split at "and" and slashes, unless only single words are joined: AC/DC, Simon & Garfunkel."""
    parts = at_marks(tokens, "&")
    return [tokens] if len(parts) == len(tokens) <= 3 else parts


def _at_commas(tokens: Mention) -> list[Mention]:
    """Tell "Omar Reyes, Mei Lund" from "Reyes, Omar, Lund, Mei" and "Reyes, Omar Lund, Mei"."""
    parts = at_marks(tokens, ",")
    if len(parts) > 2 and _is_chain(parts):
        seams, passed = [], len(parts[0])
        for part in parts[1:-1]:
            seams.append(passed + _surname_start(part))
            passed += len(part)
        return cut(tokens, seams)
    if len(parts) == 3 and all(len(part) == 1 and part[0].spelled for part in parts):
        return parts
    found: list[Mention] = []
    waiting: Mention = ()
    for part, following in zip(parts, [*parts[1:], ()], strict=True):
        if waiting or not following or not _is_inverted(part, following, alone=len(parts) == 2):
            found.append(waiting + part)
            waiting = ()
        else:
            waiting = part
    return found


def _is_chain(parts: Sequence[Mention]) -> bool:
    """Whether each middle part holds one person's given names and the next one's surname."""
    ends = _is_surname(parts[0]) and (count_spelled(parts[-1]) < 2 or not parts[-1][-1].spelled)
    return ends and all(part[-1].spelled and _surname_start(part) > 0 for part in parts[1:-1])


def _surname_start(part: Mention) -> int:
    start = len(part) - 1
    while start and part[start - 1].words[0] in PARTICLES:
        start -= 1
    return start


def _is_surname(part: Mention) -> bool:
    initials = any(len(token.words[0]) == 1 and not token.spelled for token in part)
    return count_spelled(part) <= 1 and not initials


def _is_inverted(part: Mention, following: Mention, *, alone: bool) -> bool:
    """Whether `part` is a surname and `following` its given names."""
    if _is_surname(part) or not count_spelled(following):
        return True
    compound = all(token.spelled for token in part) and part[0].words[0] not in GIVEN_NAMES
    given = all(token.words[0] in GIVEN_NAMES for token in following if token.spelled)
    return compound and (given or (alone and count_spelled(following) == 1 and following[0].spelled))
