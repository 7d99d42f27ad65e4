from functools import cache

import pytest
from support import sets
from transformers import AutoTokenizer

from nativegap import Answer, Example, Span, UserError, load_dataset
from nativegap.models.tokens import Tokenizer
from nativegap.reading.windows import WindowSettings
from nativegap.training.features import make_features
from nativegap.training.holdout import hold_out


@pytest.fixture(
    scope="module",
    params=["FacebookAI/xlm-roberta-base", "google-bert/bert-base-multilingual-cased"],
)
def tokenizer(request):
    return Tokenizer.from_transformers(AutoTokenizer.from_pretrained(request.param))


def assert_labels_decode_to_gold(example, tokens, features):
    """The labelled tokens hold the answer, and no token at either edge could be spared."""
    gold = example.gold_span
    touching = [
        n for n, edges in enumerate(zip(tokens.starts.tolist(), tokens.ends.tolist(), strict=True))
        if edges[0] < gold.end and edges[1] > gold.start and edges[0] < edges[1]
    ]  # fmt: skip
    labelled = {tuple(f.ids[f.start : f.end + 1]) for f in features if f.start}
    assert labelled == {tuple(tokens.ids[touching[0] : touching[-1] + 1])}, example.id
    decoded = tokens.span(touching[0], touching[-1])
    missed = example.context[gold.start : decoded.start] + example.context[decoded.end : gold.end]
    assert not missed.strip(" \u200b\u200e\ufeff"), example.id


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("squad", {"split": "train"}),
        *(("xquad", {"language": code}) for code in ("zh", "th", "ru")),
    ],
)
def test_labels_decode_back_to_every_gold_answer(
    public_data, tokenizer, monkeypatch, name, settings
):
    examples = load_dataset(name, data_dir=public_data, **settings).examples
    tokenize = cache(lambda text: Tokenizer.tokenize(tokenizer, [text])[0])
    monkeypatch.setattr(tokenizer, "tokenize", lambda texts: list(map(tokenize, texts)))
    for example in examples:
        features, troubles = make_features([example], tokenizer, WindowSettings())
        assert not troubles
        assert_labels_decode_to_gold(example, tokenize(example.context), features)


def test_an_answer_longer_than_the_stride_gets_a_window(tokenizer):
    context = " ".join(map(str, range(100)))
    span = Span(context.index("20"), context.index(" 40"))
    example = Example("a", "t", context, "Who?", (Answer(span.of(context), span.start),))
    features, _ = make_features([example], tokenizer, WindowSettings(32, 4))
    assert_labels_decode_to_gold(example, tokenizer.tokenize([context])[0], features)


def test_a_misplaced_answer_is_not_trained_on(tokenizer):
    example = Example("a", "t", "in Tartu", "Where?", (Answer("Tartu", 2),))
    assert make_features([example], tokenizer, WindowSettings()) == ([], {"misplaced": 1})


def examples_of(rows):
    return [Example(r["id"], r["title"], r["context"], r["question"], ()) for r in rows]


def test_validation_shares_no_article_or_paragraph_with_training():
    rows = sets.numbered(100)
    rows += [row | {"title": f"copy of {row['title']}"} for row in rows[:10]]
    training, validation = hold_out(examples_of(rows), 33, seed=0)
    assert (len(training), len(validation)) == (77, 33)
    for field in ("article", "context"):
        assert not {getattr(e, field) for e in training} & {getattr(e, field) for e in validation}


def test_one_article_is_split_by_paragraph_and_one_paragraph_is_refused(caplog):
    assert len(hold_out(examples_of(sets.numbered(10, articles=1)), 2, seed=0)[1]) == 2
    assert "all one article" in caplog.text
    with pytest.raises(UserError, match="one paragraph"):
        hold_out(examples_of(sets.numbered(1) * 5), 1, seed=0)
