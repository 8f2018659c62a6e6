"""A review at the prompt, one column at a time. Each answer is stored before the next question."""

import re
from collections.abc import Sequence
from contextlib import suppress

from kgfusion.cli.terminal import show
from kgfusion.cli.views import schemas as view
from kgfusion.cli.views.phrases import counted
from kgfusion.cli.views.schemas import dotted
from kgfusion.client import Client, ServiceError
from kgfusion.client.schemas import decision
from kgfusion.v1 import errors_pb2
from kgfusion.v1 import schemas_pb2 as pb

HELP = (
    "  1, or 1 3      accept those targets         r         reject all that are shown",
    "  table.column   label with any target        n         this column has no match",
    "  /words         search the target            t         accept this table's proposals",
    "  g column       go to a source column        s, Enter  skip",
    "  u              undo                         q         stop; the review is kept",
)
FOUND_SHOWN = 12
"""Of a search's results: with their descriptions, a screenful."""

_MISTAKES = (errors_pb2.ERROR_REASON_INVALID_REQUEST, errors_pb2.ERROR_REASON_NOT_FOUND)


class ReviewPrompt:
    def __init__(self, client: Client, review: pb.SchemaReview, options: pb.MatchingOptions) -> None:
        self._client, self._review, self._options = client, review, options
        self._name = review.summary.name
        self._targets = {dotted(column.name): column for column in review.matching.targets}
        self._skipped: set[str] = set()
        self._held = ""
        """The column to stay on, whichever the server would ask about."""
        self._found: list[pb.MatchSuggestion] = []

    def run(self) -> None:
        show(HELP)
        with suppress(EOFError, KeyboardInterrupt):
            while True:
                match = self._current()
                options = self._found or (match.suggestions if match else [])
                if match:
                    show(
                        [
                            *view.question_lines(self._review, match),
                            *view.option_lines(options, self._targets),
                        ]
                    )
                else:
                    show(["", "No question is left. Enter finishes; u undoes; g goes to a column."])
                answer = input("> ").strip()
                if answer.casefold() in ("q", "quit", "exit") or not (match or answer):
                    return
                try:
                    self._answer(answer, match, options)
                except ServiceError as error:
                    if error.reason not in _MISTAKES:
                        raise
                    show([f"{error.message}. Type ? for help."])

    def _current(self) -> pb.ColumnMatch | None:
        matching = self._review.matching
        waiting = (name for name in map(dotted, matching.questions) if name not in self._skipped)
        self._held = self._held or next(waiting, "")
        return next((match for match in matching.columns if dotted(match.column.name) == self._held), None)

    def _answer(
        self, answer: str, match: pb.ColumnMatch | None, options: Sequence[pb.MatchSuggestion]
    ) -> None:
        key = answer.casefold()
        if key == "u":
            self._undo()
        elif key.startswith("g "):
            self._go(key[2:].strip())
        elif key in ("?", "h", "help") or match is None:
            show(HELP)
        elif key in ("", "s"):
            self._skipped.add(self._held)
            self._move("")
        elif key.startswith("/"):
            self._search(key[1:].split())
        elif key == "t":
            self._accept_table(match.column.name.table)
        elif not options and (key == "r" or key.isdigit()):
            show(["No suggestion is left. Name a target, search for one with /words, or skip."])
        elif key == "r":
            self._decide(
                [decision("reject", match.column.name, *(each.target for each in options))], self._held
            )
        elif key == "n":
            self._decide([decision("label", match.column.name)])
        elif re.fullmatch(r"[0-9]{1,3}([ ,]+[0-9]{1,3})*", key):
            numbers = [int(number) for number in re.findall("[0-9]+", key)]
            if all(1 <= number <= len(options) for number in numbers):
                self._decide(
                    [decision("label", match.column.name, *(options[n - 1].target for n in numbers))]
                )
            else:
                show([f"The numbers go from 1 to {len(options)}."])
        else:
            self._decide([decision("label", match.column.name, answer)])

    def _move(self, column: str) -> None:
        self._held, self._found = column, []

    def _decide(self, decisions: Sequence[pb.MatchDecision], then: str = "") -> None:
        self._review = self._client.decide_matches(self._name, decisions, options=self._options)
        self._move(then)

    def _undo(self) -> None:
        response = self._client.undo_review_step(self._name, options=self._options)
        self._review = response.review
        show([f"Undid {counted(len(response.undone), 'decision')}."])
        self._move("")
        for undone in response.undone[:1]:
            self._go(dotted(undone.source).casefold())

    def _go(self, wanted: str) -> None:
        names = [match.column.name for match in self._review.matching.columns]
        found = [dotted(n) for n in names if wanted in (dotted(n).casefold(), n.column.casefold())]
        if len(found) == 1:
            self._move(found[0])
        else:
            show([f"Say which: {', '.join(found)}" if found else f"The source has no column {wanted}."])

    def _search(self, words: Sequence[str]) -> None:
        """Those with the words in their names come first. With no words, the suggestions come back."""
        hits = [
            (sum(word not in name.casefold() for word in words), order, column.name)
            for order, (name, column) in enumerate(self._targets.items())
            if words and all(word in f"{name} {column.description}".casefold() for word in words)
        ]
        self._found = [pb.MatchSuggestion(target=name) for *_, name in sorted(hits)[:FOUND_SHOWN]]
        if words:
            show([f"Found {counted(len(hits), 'target column')}. A lone / goes back to the suggestions."])

    def _accept_table(self, table: str) -> None:
        columns = self._review.matching.columns
        proposed = [
            m for m in columns if m.column.name.table == table and m.status == pb.MATCH_STATUS_PROPOSED
        ]
        if not proposed:
            show([f"Nothing is proposed for {table}."])
            return
        show(view.mapping_lines(proposed))
        if input("Accept all of these? [y/N] ").strip().casefold() in ("y", "yes"):
            self._decide(
                [
                    decision("accept", m.column.name, *(s.target for s in m.suggestions if s.mapped))
                    for m in proposed
                ]
            )
