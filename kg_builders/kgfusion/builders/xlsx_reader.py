"""Excel workbooks: one table for each sheet."""

import datetime
import re
import tempfile
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from decimal import Decimal
from typing import IO, Any

import openpyxl
from openpyxl.utils.cell import range_boundaries

from kgfusion.builders import limits
from kgfusion.builders.graph import ReadError
from kgfusion.builders.tables import Row, Table, table_of
from kgfusion.builders.upload import BLOCK_BYTES, Upload

EXCEL_DIGITS = 15
"""Excel keeps 15 significant digits. Any further ones are noise from binary fractions."""

_PADDED_COLUMNS = 256
"""Rows are padded to the sheet's width up to here: one formatted cell can make it 16,384 columns wide."""

_OLD_OR_ENCRYPTED = b"\xd0\xcf\x11\xe0"
_MERGED_RANGE = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_BARE_FORMULA = re.compile(rb"</f>(?:<v ?/>|<v></v>)?</c>")
_LITERAL = re.compile(r'"[^"]*"|[\\_*].')
_LOCALE = re.compile(r"\[\$-[^]]*\]|_.")
_CURRENCY = re.compile(r'\[\$([^]-]+)|[A-Z]{0,2}[$€£¥₹₩₽]|"(?:CHF|EUR|GBP|USD)"')
_DIGIT_MASK = re.compile(r"0+(?:[- ]0+)*")

# openpyxl warns of styles and extensions that it would drop on saving. Nothing is saved here.
warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")


def tables(upload: Upload) -> Iterator[Table]:
    with tempfile.TemporaryFile() as file:
        file.writelines(upload.during(0, 0).blocks())  # A zip archive needs random access; gzip gives none.
        _check_archive(file)
        with _refusing_damage(""):
            workbook = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
        with closing(workbook):
            share = 1 / max(len(workbook.worksheets), 1)
            for index, sheet in enumerate(workbook.worksheets):
                rows = _rows(sheet, upload.during(index * share, (index + 1) * share))
                table = table_of(sheet.title, rows, upload.report)
                if table and len(table.header) == 1 and len(workbook.worksheets) > 1:
                    reason = f"rows of the sheet {sheet.title}, which has one column and is taken for notes"
                    upload.report.skipped[reason] += 1 + sum(1 for _ in table.rows)
                elif table:
                    yield table


def _check_archive(file: IO[bytes]) -> None:
    size = file.tell()
    file.seek(0)
    if file.read(len(_OLD_OR_ENCRYPTED)) == _OLD_OR_ENCRYPTED:
        raise ReadError("it is an old .xls workbook or has a password; save it as .xlsx without one")
    with _refusing_damage(""), zipfile.ZipFile(file) as archive:
        limits.check_decompressed(sum(member.file_size for member in archive.infolist()), size)


@contextmanager
def _refusing_damage(place: str) -> Iterator[None]:
    try:
        yield
    except ReadError:
        raise
    except Exception as error:  # openpyxl passes on whatever zip, XML or conversion error it meets.
        raise ReadError(f"it is cut off, damaged or not an XLSX workbook ({error})", place) from error


def _rows(sheet: Any, upload: Upload) -> Iterator[Row]:
    with _refusing_damage(sheet.title):
        merged = _scan(sheet, upload)
        height, width = sheet.max_row or 1, min(sheet.max_column or 0, _PADDED_COLUMNS)
        sheet.reset_dimensions()  # Some programs write a wrong size, and openpyxl would stop at it.
        carried: dict[int, tuple[str, int]] = {}
        for number, row in enumerate(sheet.iter_rows(), 1):
            cells = [_text(cell.value, cell.number_format) for cell in row]
            cells += [""] * (width - len(cells))
            carried = {column: held for column, held in carried.items() if held[1] >= number}
            for column, (text, _) in carried.items():
                cells += [""] * (column + 1 - len(cells))
                cells[column] = text
            for column, last_row in merged.get(number, ()):
                if column < len(cells):
                    carried[column] = cells[column], last_row
            upload.advance(min(number / height, 1))
            yield Row(cells, f"{sheet.title} row {number}")


def _scan(sheet: Any, upload: Upload) -> dict[int, list[tuple[int, int]]]:
    """Finds what openpyxl does not tell when it streams: formulas without a result, and merged cells.

    Returns the column index and last row of each range that is merged downwards, by its first row.
    """
    merged: dict[int, list[tuple[int, int]]] = {}
    with sheet._get_source() as source:
        rest = b""
        while block := source.read(BLOCK_BYTES):
            whole, end, rest = (rest + block).rpartition(b"</row>")
            if len(rest) > limits.RECORD_CHARS.value:
                raise limits.record_too_long(sheet.title)
            if uncomputed := _uncomputed(whole + end):
                upload.report.skipped["formulas saved without a result"] += uncomputed
    for reference in _MERGED_RANGE.findall(rest):
        column, top, _, bottom = range_boundaries(reference.decode())
        if column and top and bottom and bottom > top:
            merged.setdefault(top, []).append((column - 1, bottom))
    return merged


def _uncomputed(rows: bytes) -> int:
    """Counts formulas with no result. One marked as text has a result: the empty string."""
    cells = (
        rows[rows.rfind(b"<c ", 0, found.start()) : found.start()] for found in _BARE_FORMULA.finditer(rows)
    )
    return sum(b't="str"' not in cell for cell in cells)


def _text(value: object, number_format: str | None) -> str:
    """A cell as it would be typed: ISO dates, and numbers without rounding or thousands separators."""
    match value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case datetime.datetime() if value.time() == datetime.time():
            return value.date().isoformat()
        case int() | float():
            number = Decimal(value if isinstance(value, int) else f"{value:.{EXCEL_DIGITS}g}")
            return _number_text(number, (number_format or "").partition(";")[0])
    return str(value).replace("_x000D_", "").strip()


def _number_text(number: Decimal, number_format: str) -> str:
    """The number with what its format adds to its meaning: a percent sign, a currency or leading zeros."""
    text = f"{number:f}"
    if "%" in _LITERAL.sub("", number_format):
        return f"{(number * 100).normalize():f}%"
    if "%" in number_format:  # In quotes, the sign is shown and the number is not scaled.
        return f"{text}%"
    if found := _CURRENCY.search(_LOCALE.sub("", number_format)):
        currency = found[1] or found[0].strip('"')
        sign = "-" if number < 0 else ""
        return f"{text} {currency}" if currency[-1].isalpha() else f"{sign}{currency}{text.lstrip('-')}"
    mask = number_format.replace("\\", "")
    if text.isdecimal() and _DIGIT_MASK.fullmatch(mask) and len(text) <= mask.count("0"):
        return mask.replace("0", "{}").format(*text.zfill(mask.count("0")))
    return text
