"""Uploads in, files and sources out."""

from pathlib import Path

from kgfusion.builders.graph import ReadOptions
from kgfusion.ingestion.loading import Upload
from kgfusion.query.results import FileInfo, SourceInfo
from kgfusion.v1 import sources_pb2 as pb


def upload_from(header: pb.FileHeader, path: Path) -> Upload:
    return Upload(
        path=path,
        filename=header.filename,
        origin=header.origin or header.filename,
        name=header.name,
        options=ReadOptions(key=header.key, source_column=header.source_column, encoding=header.encoding),
    )


def file_message(file: FileInfo) -> pb.File:
    return pb.File(
        name=file.name,
        filename=file.filename,
        format=file.report.format,
        encoding=file.report.encoding,
        naming_field=file.report.naming_field,
        record_count=file.report.records,
        triple_count=file.report.triples,
        source_count=file.sources,
        skipped=dict(file.report.skipped),
        replaced=file.replaced,
    )


def source_message(source: SourceInfo) -> pb.Source:
    return pb.Source(
        name=source.name,
        files=source.files,
        claim_count=source.claims,
        trustworthiness=source.trustworthiness,
        threshold=source.threshold,
        prior=source.prior,
        trust_by_relation=source.trust_by_relation,
        copying=source.copying,
    )
