import pytest
from support import sets

from nativegap import METRIC, load_dataset, score_predictions
from nativegap.data.predictions import read_predictions
from nativegap.scoring.answers import language_aware_score, official_score


@pytest.mark.parametrize(
    ("prediction", "references", "score"),
    [
        ("The Denver Broncos!", ["denver  broncos"], (100, 100)),
        ("red red house", ["blue", "red house"], (0, 80)),
        ("the", ["a"], (100, 0)),
        ("„Haus“", ["Haus"], (0, 0)),
    ],
)
def test_official_score(prediction, references, score):
    assert official_score(prediction, references) == pytest.approx(score)


@pytest.mark.parametrize(
    ("prediction", "reference", "language", "score"),
    [
        ("das „Haus“", "Haus", "de", (100, 100)),
        ("a casa", "casa", "es", (0, 200 / 3)),
        ("l’eau", "eau", "fr", (100, 100)),
        ("της Αθήνας", "Αθήνας", "el", (100, 100)),
        ("北京大学", "北京。", "zh", (0, 200 / 3)),
        ("น้ำดี", "ดี", "th", (0, 200 / 3)),
        ("Ku\u0308he\u200b", "Kühe", "de", (100, 100)),
        ("İZMİR", "İzmir", "tr", (100, 100)),
        ("the U.S.A.", "USA", "en", (100, 100)),
        ("Kin\u00adder", "Kinder", "de", (100, 100)),
        ("the", "a", "en", (0, 0)),
    ],
)
def test_language_aware_score(prediction, reference, language, score):
    assert language_aware_score(prediction, [reference], language) == pytest.approx(score)


@pytest.mark.parametrize(
    ("system", "name", "exact_match", "f1"),
    [
        ("bert-ensemble", "squad", 86.2062, 92.1956),
        ("bert-ensemble", "xquad_en", 74.8739, 86.3247),
        ("match-lstm", "squad", 67.6348, 76.7556),
        ("match-lstm", "xquad_en", 61.0924, 72.6671),
    ],
)
def test_scores_equal_the_official_script(public_data, system, name, exact_match, f1):
    predictions = read_predictions(public_data / "squad" / f"predictions.{system}.json")
    metrics = score_predictions(load_dataset(name, data_dir=public_data), predictions).metrics
    assert (metrics["exact_match"], metrics["f1"]) == pytest.approx((exact_match, f1), abs=1e-4)


def test_users_can_load_the_metric():
    import evaluate

    scores = evaluate.load(METRIC).compute(
        predictions=["", "das Haus"], references=[["the"], ["Haus"]], language="DE", unanswered=[0]
    )
    assert scores == pytest.approx(
        {"exact_match": 0, "f1": 100 / 3, "language_exact_match": 50, "language_f1": 50, "n": 2}
    )


def test_score_counts_missing_and_unknown_ids(nativegap, tmp_path):
    rows = [
        sets.row("a", "one two", "one"),
        sets.row("b", "the end", "the"),
        sets.row("c", "x y", "y", start=9),
    ]
    sets.write(tmp_path / "tö (1).json", rows)
    sets.write(tmp_path / "answers.json", {"a": "one", "c": "y", "zzz": "two"})
    said = nativegap(
        "score", "dataset.path=tö (1).json", "dataset.language=en-GB", "predictions=answers.json",
        "hydra.run.dir=out",
    )  # fmt: skip
    record = sets.read(tmp_path / "out" / "run.json")
    assert record["metrics"]["exact_match"] == pytest.approx(200 / 3)
    assert record["counts"] == {"missing_prediction": 1, "unknown_id": 1}
    assert "such as b" in said
    assert "such as zzz" in said
