"""Added files, and what has been learned of sources."""

from collections.abc import Iterator, Mapping, Sequence

from kgfusion.cli.terminal import table
from kgfusion.cli.views.phrases import counted, some_of
from kgfusion.v1.sources_pb2 import File, Source


def file_lines(file: File, verb: str = "") -> Iterator[str]:
    """How a file was understood."""
    counts = [counted(file.record_count, "record"), counted(file.triple_count, "triple")]
    if file.source_count > 1:
        counts.append(counted(file.source_count, "source"))
    read_as = ", ".join(filter(None, (file.filename, file.format, file.encoding)))
    naming = f', named by "{file.naming_field}"' if file.naming_field else ""
    yield f"{verb} {file.name} ({read_as}): {', '.join(counts)}{naming}".lstrip()
    for reason, count in sorted(file.skipped.items()):
        yield f"  skipped {count:,}: {reason}"


def source_table(sources: Sequence[Source], limit: int) -> Iterator[str]:
    """The sources with the most claims, or all of them if `limit` is 0."""
    shown = sorted(sources, key=lambda source: (-source.claim_count, source.name))[: limit or None]
    rows = (
        (s.name, f"{s.claim_count:,}", _trust(s), f"{s.threshold:.2f}", some_of(_copying(s.copying), 2))
        for s in shown
    )
    yield from table([("source", "claims", "trust", "threshold", "shares errors with"), *rows])
    if unshown := len(sources) - len(shown):
        yield f"and {counted(unshown, 'smaller source')}. Give --limit 0 for all, or a NAME for one."


def source_lines(source: Source) -> Iterator[str]:
    """All that is known of one source."""
    yield source.name
    rows = [
        ("files", ", ".join(source.files)),
        ("claims", f"{source.claim_count:,}"),
        ("threshold", f"{source.threshold:.2f}"),
        ("trust", _trust(source)),
        *((f"trust on {name}", f"{trust:.2f}") for name, trust in sorted(source.trust_by_relation.items())),
        *(("shares errors with", other) for other in _copying(source.copying)),
    ]
    yield from table(rows, "  ")


def _trust(source: Source) -> str:
    prior = f" (prior {source.prior:.2f})" if source.HasField("prior") else ""
    return f"{source.trustworthiness:.2f}{prior}"


def _copying(shares: Mapping[str, float]) -> list[str]:
    return [f"{name} ({shares[name]:.0%})" for name in sorted(shares, key=lambda name: (-shares[name], name))]
