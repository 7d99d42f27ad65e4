"""CSV and TSV files as spreadsheets save them."""

import csv
import io
from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import islice
from pathlib import Path

import regex

from nativegap.errors import UserError
from nativegap.storage import MAX_FILE_BYTES, read_text

ID_FIELDS = ("id", "question_id", "qid")
CONTEXT_FIELDS = ("context", "paragraph", "passage")
_ROWS_ABOVE_HEADER = 20


@lru_cache(maxsize=1024)
def field_name(name: object) -> str:
    """`Answer Start` is `answer_start`."""
    return regex.sub(r"[\s.-]+", "_", str(name).strip().lower())


def read_table(path: Path, wanted: Collection[str]) -> Iterator[tuple[str, dict[str, str]]]:
    """Each row with its place in the file. The header is the first row that names a `wanted`
    column beside an id or a paragraph; that also settles the delimiter."""
    text = read_text(path)
    csv.field_size_limit(MAX_FILE_BYTES)
    for delimiter in ",;\t|":
        rows = csv.reader(io.StringIO(text), delimiter=delimiter)
        for cells in islice(rows, _ROWS_ABOVE_HEADER):
            header = [field_name(cell) for cell in cells]
            if set(header) & set(wanted) and set(header) & {*ID_FIELDS, *CONTEXT_FIELDS}:
                # Spaces in a cell count towards offsets, unless the header shows them as style.
                spaced = all(cell.startswith(" ") for cell in cells[1:])
                return _rows(path, text, delimiter, spaced, header, rows.line_num)
    raise UserError(
        f"{path}: no header row was found. Name the columns in the first row: context and "
        "question in a set, or id and prediction in a file of predictions."
    )


def _rows(
    path: Path, text: str, delimiter: str, spaced: bool, header: list[str], header_line: int
) -> Iterator[tuple[str, dict[str, str]]]:
    if repeated := [name for name in header if name and header.count(name) > 1]:
        raise UserError(f'{path}: two columns are named "{repeated[0]}". Rename or remove one.')
    lines = islice(io.StringIO(text), header_line, None)
    rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=spaced, strict=True)
    line = header_line + 1
    try:
        for cells in rows:
            if any(cell.strip() for cell in cells[len(header) :]):
                raise UserError(
                    f"{path}, line {line}: the row has {len(cells)} cells and the header "
                    f"{len(header)}. Put text that holds {delimiter!r} in double quotes."
                )
            if any(cell.strip() for cell in cells) and list(map(field_name, cells)) != header:
                yield f"line {line}", dict(zip(header, cells, strict=False))
            line = header_line + rows.line_num + 1
    except csv.Error as error:
        raise UserError(
            f"{path}, line {line}: a quotation mark is out of place ({error}). Put the cell in "
            "double quotes, and write each quotation mark inside it twice."
        ) from error
