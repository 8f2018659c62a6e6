"""Keeps the matchers in use, so that a round of a review computes only what its labels change."""

import logging
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import cache

from threadpoolctl import ThreadpoolController  # type: ignore[import-untyped]

from kgfusion import limits
from kgfusion.builders.schemas.model import Schema
from kgfusion.errors import AbandonedError, InvalidRequestError, LimitExceededError, LlmError
from kgfusion.llm.settings import HOW_TO_CONFIGURE
from kgfusion.schema_matching.cache import Cache
from kgfusion.schema_matching.context import Labels
from kgfusion.schema_matching.learner import shipped_weights
from kgfusion.schema_matching.matcher import Matcher, Settings
from kgfusion.schema_matching.suggestions import Matching, Presentation, present

MAX_TOP = 50
KEPT_MATCHERS = 3

_RANKING = threading.Lock()
_thread_pools = cache(ThreadpoolController)


class Matchers:
    def __init__(self, vectors: Cache) -> None:
        self._cache = vectors
        self._kept: OrderedDict[Hashable, Matcher] = OrderedDict()
        self._training: set[Matcher] = set()
        self._lock = threading.Lock()
        self._building = threading.Lock()

    def get(self, source: Schema, target: Schema, settings: Settings, check: Callable[[], None]) -> Matcher:
        key = (settings, *((side.columns, tuple(side.tables.items())) for side in (source, target)))
        if (matcher := self._recall(key)) is None:
            _check_size(source, target)
            with self._building:  # One at a time, which bounds the memory that calls can take.
                check()
                matcher = self._recall(key) or Matcher(source, target, self._cache, settings, check)
                with self._lock:
                    self._kept[key] = matcher
                    if len(self._kept) > KEPT_MATCHERS:
                        self._kept.popitem(last=False)
        return matcher

    def train_in_background(self, matcher: Matcher) -> None:
        with self._lock:
            if matcher.untrained and matcher not in self._training:
                self._training.add(matcher)
                threading.Thread(target=self._train, args=(matcher,), name="kgfusion-pretraining").start()

    def _recall(self, key: Hashable) -> Matcher | None:
        with self._lock:
            if key in self._kept:
                self._kept.move_to_end(key)
            return self._kept.get(key)

    def _train(self, matcher: Matcher) -> None:
        def check() -> None:
            with self._lock:
                if matcher not in self._kept.values() or not threading.main_thread().is_alive():
                    raise AbandonedError

        try:
            with suppress(AbandonedError):
                matcher.train(shipped_weights(), check)
        except RuntimeError:  # The encoder can start no thread once the interpreter is exiting.
            if threading.main_thread().is_alive():
                logging.getLogger(__name__).exception("The pair classifier could not be trained")
        finally:
            with self._lock:
                self._training.discard(matcher)


def check_presentation(how: Presentation) -> None:
    if not 1 <= how.top <= MAX_TOP:
        raise InvalidRequestError(f"the number of suggestions must be from 1 to {MAX_TOP}")
    if how.rerank:
        from kgfusion.llm.adapter import configured

        if configured() is None:
            raise LlmError(f"reranking needs an LLM: {HOW_TO_CONFIGURE}")


def suggest(matcher: Matcher, labels: Labels, how: Presentation, check: Callable[[], None]) -> Matching:
    # A round is many small products, on which waiting threads cost several times what they save. The limit
    # is the whole process's, so rounds take turns in order to put it back as it was.
    with _RANKING, _thread_pools().limit(limits=1, user_api="blas"):
        ranking = matcher.rank(labels, shipped_weights())
    chosen: dict[int, int] = {}
    if how.rerank:
        from kgfusion.llm.adapter import configured
        from kgfusion.schema_matching.reranking import rerank

        if llm := configured():
            ranking, chosen = rerank(matcher, ranking, llm, check)
    return present(matcher, ranking, how, chosen)


def _check_size(source: Schema, target: Schema) -> None:
    if len(source.columns) * len(target.columns) > limits.SCHEMA_PAIRS.value:
        raise LimitExceededError(
            f"{len(source.columns):,} columns by {len(target.columns):,} is past the limit of "
            f"{limits.SCHEMA_PAIRS}; match a few tables of the source at a time"
        )
