"""Reading answers that were made elsewhere."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from nativegap.data.formats import Row, read_document
from nativegap.data.rows import RowError, plain_text, question_id
from nativegap.errors import UserError

_ANSWER_FIELDS = ("prediction_text", "prediction", "answer", "text")


def read_predictions(path: Path) -> dict[str, str]:
    """Answers by question id, from the official `{id: text}` or from rows of id and prediction."""
    document, rows = read_document(path, _ANSWER_FIELDS)
    if document is not None:
        rows = _rows_of(document)
    predictions: dict[str, str] = {}
    for place, row in rows:
        try:
            name, text = _prediction(row)
            if predictions.setdefault(name, text) != text:
                raise RowError(f"the id {name} already has another answer. Keep only one")
        except RowError as error:
            raise UserError(f"{path}, {place}: {error}.") from error
    return predictions


def _rows_of(document: Mapping[str, Any]) -> list[Row]:
    return [(f"question {name}", {"id": name, "text": text}) for name, text in document.items()]


def _prediction(row: Mapping[str, Any]) -> tuple[str, str]:
    name = question_id(row)
    field = next((field for field in _ANSWER_FIELDS if field in row), None)
    if name is None or field is None:
        raise RowError('a row needs an "id" and a "prediction". Add what is missing')
    return name, "" if row[field] is None else plain_text(row[field])
