"""The cells of one sheet of an Excel workbook."""

import io
import json
import re
import subprocess
import sys
import zipfile
from pathlib import Path

from dashboard.data.limits import MAX_CELLS, MAX_LINES, MAX_UNPACKED_MEGABYTES, DataError, check_limit
from dashboard.data.reading.grid import Grid, check_shape, split_cells

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_MEMORY_BYTES = 2**30
_CSV_CHARACTERS = 100_000_000
_SECONDS = 60
_UNREADABLE = "This workbook can't be opened: it is damaged, has a password, or isn't a workbook. Save it as .csv."


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_EXCEL))


def read_workbook(data: bytes, sheet: str | None) -> tuple[Grid, str, list[str]]:
    """The cells of `sheet`, or of the first sheet with numbers; that sheet's name; and the names of all."""
    if data.startswith(_ZIP):
        check_limit(_unpacked_bytes(data) // 2**20, MAX_UNPACKED_MEGABYTES, "MB in this workbook once it is unpacked")
    summary, _, text = _convert(data, sheet).partition(b"\n")
    found = json.loads(summary)
    check_shape(found["height"], found["width"])
    return split_cells(text or b"\n", ",", '"', max(found["width"], 1)), found["sheet"], found["sheets"]


def _unpacked_bytes(data: bytes) -> int:
    try:
        return sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist())
    except (zipfile.BadZipFile, NotImplementedError, UnicodeError) as error:
        raise DataError(_UNREADABLE) from error


def _convert(data: bytes, sheet: str | None) -> bytes:
    program = [sys.executable, "-P", str(Path(__file__).with_name("sheet_to_csv.py"))]
    arguments = [*map(str, (_MEMORY_BYTES, MAX_LINES, MAX_CELLS, _CSV_CHARACTERS)), *([sheet] if sheet else [])]
    try:
        result = subprocess.run(program + arguments, input=data, capture_output=True, timeout=_SECONDS, check=False)
    except subprocess.TimeoutExpired as error:
        raise DataError(f"This workbook took over {_SECONDS} seconds to open. Save the sheet as .csv.") from error
    if result.returncode == 0:
        return result.stdout
    if re.search(rb"(?i)memory|cell limit", result.stderr):
        raise DataError(
            "This workbook is too large to open. Look for stray cells far from the table, or save the sheet as .csv."
        )
    raise DataError(_UNREADABLE)
