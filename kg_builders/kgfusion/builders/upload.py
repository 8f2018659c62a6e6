"""A file's bytes, unzipped, and its text, decoded."""

import codecs
import gzip
import io
import zlib
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import dropwhile, islice
from pathlib import Path

from kgfusion.builders import limits
from kgfusion.builders.graph import ReadError, ReadOptions, ReadReport

BLOCK_BYTES = 2**17
"""Large enough to make the cost per block vanish, and to show chardet a fair sample."""

_GZIP_MAGIC = b"\x1f\x8b"


@dataclass(frozen=True)
class Upload:
    """A file that can be read from its start any number of times."""

    path: Path
    options: ReadOptions
    report: ReadReport
    progress: tuple[float, float] = (0.0, 1.0)
    """The stretch of `report.fraction_read` that one pass over the file covers."""

    def during(self, start: float, end: float) -> "Upload":
        """The same file, for a pass that is only part of the work."""
        return replace(self, progress=(start, end))

    def advance(self, fraction: float) -> None:
        start, end = self.progress
        self.report.fraction_read = max(self.report.fraction_read, start + (end - start) * fraction)

    def blocks(self) -> Iterator[bytes]:
        try:
            size, unpacked = self.path.stat().st_size, 0
            with self.path.open("rb") as file:
                stream = gzip.GzipFile(fileobj=file) if file.peek().startswith(_GZIP_MAGIC) else file
                while block := stream.read(BLOCK_BYTES):
                    unpacked += len(block)
                    if stream is not file:
                        limits.check_decompressed(unpacked, file.tell())
                    self.advance(file.tell() / size)
                    yield block
        except EOFError as error:
            raise ReadError("the gzip data ends early: the file is cut off") from error
        except (gzip.BadGzipFile, zlib.error) as error:
            raise ReadError(f"the gzip data is damaged ({error})") from error
        except OSError as error:
            raise ReadError(f"the file cannot be opened ({error.strerror})") from error
        if not unpacked:
            raise ReadError("the file is empty")

    def text(self) -> Iterator[str]:
        """The text in pieces of any length, without a byte-order mark."""
        encoding = self._encoding()
        decoder = codecs.getincrementaldecoder(encoding)()
        line = 1
        try:
            for number, block in enumerate(self.blocks()):
                piece = decoder.decode(block)
                line += piece.count("\n")
                yield piece if number else piece.lstrip("\ufeff")
            yield decoder.decode(b"", final=True)
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):
                line += error.object.count(b"\n", 0, error.start)
            raise ReadError(
                f"the text is not valid {encoding}: it is cut off, mixes encodings, or needs --encoding",
                f"line {line}",
            ) from error

    def lines(self) -> Iterator[str]:
        """The lines with their endings, which may be LF, CR LF or CR."""
        last, count = "", 0
        for piece in self.text():
            if last.endswith(("\n", "\r")) or "\n" in piece or "\r" in piece:
                *whole, last = io.StringIO(last + piece, newline="").readlines()
                count += len(whole)
                yield from whole
            else:
                last += piece
            if len(last) > limits.RECORD_CHARS.value:
                raise limits.record_too_long(f"line {count + 1}")
        if last:
            yield last

    def _encoding(self) -> str:
        if not self.report.encoding:
            self._check_packing()
            name = self.options.encoding or self._detect_encoding()
            try:
                "".encode(name)  # Unlike a look-up, this refuses codecs that are not for text.
            except (LookupError, ValueError) as error:
                raise ReadError(f"unknown encoding {name!r}; try utf-8, utf-16 or cp1252") from error
            self.report.encoding = codecs.lookup(name).name
        return self.report.encoding

    def _check_packing(self) -> None:
        """Unpacking is a hundred times quicker than reading, so a pass of its own refuses a bomb sooner."""
        with suppress(OSError), self.path.open("rb") as file:
            if file.peek().startswith(_GZIP_MAGIC):
                deque(self.during(0, 0).blocks(), maxlen=0)

    def _detect_encoding(self) -> str:
        import chardet

        # ASCII reads the same in nearly every encoding, so the sample goes on where the ASCII ends.
        blocks = self.during(0, 0).blocks()
        sample = next(blocks)
        if sample.isascii():
            blocks = dropwhile(lambda block: block.isascii(), blocks)
        sample += b"".join(islice(blocks, 2))
        found = chardet.detect(sample, max_bytes=len(sample), prefer_superset=not sample.isascii())
        encoding = found["encoding"]
        if encoding is None:
            raise ReadError("it holds binary data, not text; if it is text, give its --encoding")
        return encoding
