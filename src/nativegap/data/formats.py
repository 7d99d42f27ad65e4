"""Every file layout, flattened to one row a question."""

import math
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Any

from nativegap.data.tables import field_name, read_table
from nativegap.errors import UserError
from nativegap.storage import check_file, check_size, parse_json, read_json_lines, read_text

Row = tuple[str, dict[str, Any]]  # its place in the file, and its fields
_TABLES = (".csv", ".tsv", ".txt")


def read_document(path: Path, wanted_columns: Collection[str]) -> tuple[Any, list[Row]]:
    """A JSON file's top-level object if it is not a row itself, else the file's rows."""
    suffix = path.suffix.lower()
    if suffix in _TABLES:
        return None, list(read_table(path, wanted_columns))
    if suffix == ".parquet":
        content = _read_parquet(path)
    elif suffix in (".jsonl", ".ndjson"):
        content = read_json_lines(path)
    elif suffix == ".json":
        content = _read_json_or_lines(path)
    else:
        raise UserError(
            f"{path}: the format is not known from the file's name. Give a .json, .jsonl, "
            ".parquet, .csv or .tsv file."
        )
    if isinstance(content, Mapping):
        if not any(field_name(name) in wanted_columns for name in content):
            return content, []
        content = [content]
    return None, list(objects(content, "row", path))


def _read_json_or_lines(path: Path) -> Any:
    text = read_text(path)
    try:
        return parse_json(text, path)
    except UserError as error:
        # datasets and pandas write JSON Lines under the name .json.
        if getattr(error.__cause__, "msg", "") == "Extra data" and "\n{" in text:
            return read_json_lines(path)
        raise


def _read_parquet(path: Path) -> list[Any]:
    import pyarrow
    from pyarrow import parquet

    check_file(path)
    size = 0
    try:
        # A repeated paragraph is stored once, so only reading shows how large the content is.
        for batch in parquet.ParquetFile(path).iter_batches(256):
            check_size(path, size := size + batch.nbytes)
        return list(parquet.read_table(path).to_pylist())
    except (OSError, pyarrow.ArrowException) as error:
        raise UserError(f"{path} is not a whole Parquet file. Fetch or export it again.") from error


def objects(values: Any, kind: str, path: Path) -> Iterator[Row]:
    """The members of a JSON list of objects, numbered as `kind`."""
    if not isinstance(values, list):
        raise UserError(f"{path}: a list was expected in place of {kind} 1. See docs/data.md.")
    for number, value in enumerate(values, start=1):
        if not isinstance(value, Mapping):
            raise UserError(f"{path}, {kind} {number}: this is not an object. See docs/data.md.")
        yield f"{kind} {number}", {field_name(name): _blank_if_nan(v) for name, v in value.items()}


def _blank_if_nan(value: Any) -> Any:
    """pandas writes an empty cell as NaN."""
    return "" if isinstance(value, float) and math.isnan(value) else value


def read_question_rows(path: Path) -> tuple[Mapping[str, Any], list[Row]]:
    """A dataset file's top-level fields, and a flat row for each question."""
    document, rows = read_document(path, ["question", "paragraphs"])
    if document is not None:
        if "data" not in document:
            raise UserError(
                f'{path} has no "data" list, so it is not a question-answering set. '
                "docs/data.md shows the layouts that are read."
            )
        rows = list(objects(document["data"], "entry", path))
    return document or {}, [flat for row in rows for flat in _flattened(*row, path)]


def _flattened(place: str, row: dict[str, Any], path: Path) -> Iterator[Row]:
    if "paragraphs" not in row:
        yield place, row
        return
    paragraphs = list(objects(row["paragraphs"], f"{place}, paragraph", path))
    for paragraph_place, paragraph in paragraphs:
        shared = {
            "context": paragraph.get("context"),
            "title": row.get("title"),
            # Names the article where it has no title.
            "opening": paragraphs[0][1].get("context"),
        }
        for own_place, own in objects(paragraph.get("qas"), f"{paragraph_place}, question", path):
            yield own_place, own | shared
