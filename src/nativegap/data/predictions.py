"""Reading answers that were made elsewhere."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from nativegap.data.formats import objects, read_document
from nativegap.data.rows import RowError, plain_text, question_id
from nativegap.data.tables import ID_FIELDS
from nativegap.errors import UserError

_PREDICTION_FIELDS = ("prediction_text", "prediction")
# Beside a column that is not listed below, one of these may well hold the gold answer.
_VAGUE_FIELDS = ("answer", "text")
_HARMLESS_FIELDS = {"", "question", "score", "confidence", "start", "end", *ID_FIELDS}


def read_predictions(path: Path) -> dict[str, str]:
    """Answers by question id, from the official `{id: text}` or from rows of id and prediction."""
    document, rows = read_document(path, _PREDICTION_FIELDS + _VAGUE_FIELDS)
    if document is not None:
        entries = [{"id": name, "prediction": text} for name, text in document.items()]
        rows = [(f"question {row['id']}", row) for _, row in objects(entries, "entry", path)]
    predictions: dict[str, str] = {}
    for place, row in rows:
        try:
            name, text = _prediction(row)
            if predictions.setdefault(name, text) != text:
                raise RowError(f"the id {name} already has another answer. Keep only one")
        except RowError as error:
            raise UserError(f"{path}, {place}: {error}.") from error
    return predictions


def _prediction(row: Mapping[str, Any]) -> tuple[str, str]:
    name = question_id(row)
    field = next((field for field in _PREDICTION_FIELDS + _VAGUE_FIELDS if field in row), None)
    if name is None or field is None:
        raise RowError('a row needs an "id" and a "prediction". Add what is missing')
    if field in _VAGUE_FIELDS and (others := sorted(row.keys() - _HARMLESS_FIELDS - {field})):
        raise RowError(
            f'beside "{others[0]}", "{field}" may be the gold answer. Give the name "prediction" '
            "to the field that holds the model's answers"
        )
    return name, "" if row[field] is None else plain_text(row[field])
