"""The figures of Kuulmets and Fishel (2023), set beside the runs that repeat them."""

from collections.abc import Sequence
from typing import Any

from nativegap.report.series import Series
from nativegap.runs.folder import Run
from nativegap.storage import read_json

# The table; the set and its language; the method; the language of the model; EM; F1.
_SCORES = [
    ("Table 1", "estqa", "et", "translate-test", "en", None, 73.0),
    ("Table 1", "estqa", "et", "translate-train", None, None, 79.9),
    ("Table 1", "estqa", "et", "cross-lingual transfer", None, None, 73.4),
    ("Table 1", "estqa", "et", "native", None, None, 49.2),
    ("Table 2", "xquad_et", "et", "translate-test", "en", 58.74, 72.26),
    ("Table 2", "estqa", "et", "translate-test", "en", 57.04, 70.35),
    ("Table 3", "estqa_en", "en", "translate-test", "et", 26.37, 41.99),
    ("Table 3", "xquad", "en", "translate-test", "et", 24.21, 43.64),
]
_ANNOTATION_QUALITY = {"estqa_en": (64.30, 83.67), "xquad_et": (83.61, 91.40)}
_FIELDS = ("table", "set", "system", "exact_match", "f1", "published_exact_match", "published_f1")


def beside_published(series: Sequence[Series], runs: Sequence[Run]) -> list[dict[str, Any]]:
    rows = []
    for table, name, language, method, model_language, *published in _SCORES:
        for each in series:
            named = each.record["config"].get("dataset", {}).get("name")
            if (named, each.card["language"], each.system["method"]) == (
                name,
                language,
                method,
            ) and (model_language in (None, each.system.get("model_language"))):
                own = each.mean("exact_match"), each.mean("f1")
                rows.append((table, each.dataset, each.name, *own, *published))
    for run in runs:
        name, review = run.record["name"], run.folder / "review.json"
        quality = review.is_file() and read_json(review)["quality"].get("verified")
        if quality and name in _ANNOTATION_QUALITY:
            system = f"automatic against {quality['n']} verified answers"
            own = quality["exact_match"], quality["f1"]
            rows.append(("Table 4", name, system, *own, *_ANNOTATION_QUALITY[name]))
    return [dict(zip(_FIELDS, row, strict=True)) for row in rows]
