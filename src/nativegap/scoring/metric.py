"""The scores as a metric of the evaluate library. It needs no network."""

from statistics import fmean
from typing import Any

import datasets
import evaluate

from nativegap.scoring.answers import language_aware_score, official_score
from nativegap.text.languages import language_code

_NAMES = ("exact_match", "f1", "language_exact_match", "language_f1")
_INPUTS = """
predictions: a text for each question, or None where there is no answer, which scores zero.
references: a list of texts for each question.
language: the code of the answers' language.
per_question: also return each question's scores.
"""


class ExtractiveQa(evaluate.Metric):
    """Official SQuAD v1.1 and language-aware exact match and F1, from 0 to 100."""

    def _info(self) -> evaluate.MetricInfo:
        text = datasets.Value("string")
        return evaluate.MetricInfo(
            description=self.__doc__,
            citation="Rajpurkar et al. 2016, doi:10.18653/v1/D16-1264",
            inputs_description=_INPUTS,
            features=datasets.Features({"predictions": text, "references": datasets.List(text)}),
        )

    def _enforce_nested_string_type(self, schema: Any, value: Any) -> None:
        # The library checks only the first row, and would refuse a None there.
        if not (isinstance(value, dict) and value.get("predictions") is None):
            super()._enforce_nested_string_type(schema, value)

    def _compute(
        self,
        predictions: list[str | None],
        references: list[list[str]],
        language: str = "en",
        per_question: bool = False,
    ) -> dict[str, Any]:
        language = language_code(language)
        rows = []
        for text, gold in zip(predictions, references, strict=True):
            scores = (0.0, 0.0, 0.0, 0.0)
            if text is not None:
                scores = (*official_score(text, gold), *language_aware_score(text, gold, language))
            rows.append(dict(zip(_NAMES, scores, strict=True)))
        means = {name: fmean(row[name] for row in rows) for name in _NAMES}
        return {**means, "n": len(rows), **({"per_question": rows} if per_question else {})}
