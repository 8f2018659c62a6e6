"""How much one request may ask of a server. The limits of one file are in `kgfusion.builders.limits`."""

import os
from collections.abc import Iterable, Iterator, Mapping
from typing import TypeVar

from kgfusion.builders import limits as of_files
from kgfusion.builders.limit import Limit
from kgfusion.errors import InvalidRequestError, LimitExceededError

Row = TypeVar("Row")

_GRPC_MOST = 2**31 - 1

HEAVY_JOBS = Limit("heavy_jobs", 8, "heavy jobs", most=256)
"""They share one interpreter, so more at once would finish no sooner, and each may hold much memory."""

OPEN_CALLS = Limit("open_calls", 256, "calls", most=4096)
"""Running or waiting, of each cost. This many questions are answered in under a second."""

MESSAGE_BYTES = Limit("message_bytes", 4 * 2**20, "bytes", most=_GRPC_MOST)
"""gRPC's own default, which clients in every language expect."""

UPLOAD_BYTES = Limit("upload_bytes", 4 * 2**30, "bytes")
"""Of one call, all of which lies in the temporary folder until it is read."""

UPLOAD_FILES = Limit("upload_files", 20_000, "files")
"""Of one call. Empty files take no bytes, but each takes an entry on disk and in memory."""

QUESTION_CHARS = Limit("question_chars", 4000, "characters")
"""Far above any real name, and low enough that matching one takes no time."""

CONDITIONS = Limit("conditions", 32, "conditions")

SEARCH_HITS = Limit("search_hits", 1000, "names")
"""A search is a cheap call, so its work must not grow with the store."""

PATTERN_TRIPLES = Limit("pattern_triples", 32, "triples", most=64)
"""The solver recurses once for each, and rdflib's parser fails at about 90."""

QUERY_CHARS = Limit("query_chars", 200_000, "characters")

QUERY_TOKENS = Limit("query_tokens", 10_000, "words and signs")
"""Other new shapes wait while one is parsed, and this many tokens take a second or two."""

QUERY_SECONDS = Limit("query_seconds", 300, "seconds")
"""Enough to fuse every entity of a store of half a million claims."""

HELD_ROWS = Limit("held_rows", 500_000, "rows")
"""For one sort, grouping, DISTINCT, join or CONSTRUCT. A row takes a kilobyte or so."""

COMPUTED_CHARS = Limit("computed_chars", 1_000_000, "characters")
"""In one value that a query's expressions compute."""

RESULT_ROWS = Limit("result_rows", 10_000_000, "rows")
"""Rows are streamed, so this protects the client and the network, not the server's memory."""

RESPONSE_BYTES = Limit("response_bytes", 4_000_000, "bytes", most=_GRPC_MOST)
"""Clients refuse messages over 4 MiB unless told otherwise. The margin is for an enclosing message."""

VERIFY_CHARS = Limit("verify_chars", 100_000, "characters")
"""Of one text: a long report."""

VERIFY_CLAIMS = Limit("verify_claims", 10_000, "triples or cells")

SCHEMA_PAIRS = Limit("schema_pairs", 3_000_000, "pairs")
"""Source columns times target columns: five times the paper's largest, and about a gigabyte in use."""

ALL = {
    limit.name: limit for limit in (*vars().values(), *vars(of_files).values()) if isinstance(limit, Limit)
}


def configure(overrides: Mapping[str, str] = {}) -> None:
    """Reads every limit now, so that a bad value stops a server from starting. Overrides go by name."""
    named = {name.lower().replace("-", "_"): value for name, value in overrides.items()}
    in_environment = (name.removeprefix("KGFUSION_MAX_") for name in os.environ if "KGFUSION_MAX_" in name)
    if unknown := {*named, *map(str.lower, in_environment)} - ALL.keys():
        raise InvalidRequestError(f"There is no limit {min(unknown)}. There are: {', '.join(sorted(ALL))}.")
    os.environ.update({ALL[name].variable: value for name, value in named.items()})
    try:
        for limit in ALL.values():
            limit.value = limit.read()
    except ValueError as error:
        raise InvalidRequestError(str(error)) from None


def bounded(rows: Iterable[Row]) -> Iterator[Row]:
    """A result that is too long fails, so that it cannot pass for a whole one."""
    for count, row in enumerate(rows):
        if count == RESULT_ROWS.value:
            raise LimitExceededError(f"a result may have {RESULT_ROWS} at most: narrow it, or give a limit")
        yield row
