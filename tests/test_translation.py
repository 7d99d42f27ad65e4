import unicodedata
from dataclasses import dataclass, field

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import sets, tiny_models

from nativegap import Translator, UserError, load_translator
from nativegap.cache import Cache
from nativegap.models.pretrained import Pretrained
from nativegap.translation.documents import Translations
from nativegap.translation.pieces import Pieces, save_tokenizer
from nativegap.translation.quality import translation_flag
from nativegap.translation.recorded import write_translations


@dataclass
class Shouting(Translator):
    version: int = 1
    seen: list = field(default_factory=list)

    def signature(self, source, target):
        return {"version": self.version}

    def translate(self, texts, source, target):
        self.seen += texts
        return [text.upper() + "!" for text in texts]


def translate(translator, texts, folder, pair=("en", "de")):
    bitexts = Translations(translator, *pair, Cache(folder)).translate(texts)
    return [bitexts[text].target for text in texts]


def test_each_distinct_sentence_is_translated_once_across_runs(tmp_path):
    first, second, changed = Shouting(), Shouting(), Shouting(version=2)
    texts = ["One dog. Two dogs.\n\n1918", "Two dogs."]
    assert translate(first, texts, tmp_path) == ["ONE DOG.! TWO DOGS.!\n\n1918", "TWO DOGS.!"]
    assert translate(second, texts, tmp_path) == translate(changed, texts, tmp_path)
    assert (sorted(first.seen), second.seen, len(changed.seen)) == (
        ["One dog.", "Two dogs."],
        [],
        2,
    )


@given(st.text("aß .?\n😀。", max_size=40))
def test_sentence_pairs_point_at_a_sentence_and_its_translation(cache_dir, text):
    bitext = Translations(Shouting(), "de", "en", Cache(cache_dir)).translate([text])[text]
    for source, target in bitext.pairs:
        assert target.of(bitext.target) in (source.of(text), source.of(text).upper() + "!")


@pytest.mark.parametrize(
    ("translation", "flag"),
    [
        ("The old house by the river was sold last year.", None),
        ("河边的老房子去年卖掉了。", None),
        (" ", "empty"),
        ("The house.", "short"),
        ("The old old old old old house by the river.", "looping"),
    ],
)
def test_suspect_output_is_flagged(translation, flag):
    assert (
        translation_flag("Das alte Haus am Fluss wurde letztes Jahr verkauft.", translation) == flag
    )


def test_decomposed_korean_is_as_long_as_composed():
    korean = unicodedata.normalize("NFD", "그는 1945년 서울에서 태어나 대학에서 물리학을 공부했다.")
    english = "He was born in Seoul in 1945 and studied physics at university."
    assert translation_flag(korean, english) is None


@pytest.fixture(scope="module", params=["opus_mt", "nllb", "m2m100"])
def family(request, tmp_path_factory):
    build = getattr(tiny_models, request.param.replace("opus_mt", "marian"))
    return request.param, build(tmp_path_factory.mktemp(request.param))


def test_each_family_is_told_the_direction(family, tmp_path):
    name, folder = family
    translator = load_translator(name, model=folder)
    for pair, lesson in tiny_models.LESSONS.items():
        if name != "opus_mt" or pair[0] == "en":
            assert translate(translator, [" ".join(lesson)], tmp_path, pair) == [
                " ".join(lesson.values())
            ]


def test_an_over_long_sentence_is_translated_in_pieces(family):
    translator = load_translator(family[0], model=family[1], max_sentence_tokens=5)
    said = translator.translate(["The house is red. A dog sleeps."], "en", "et")
    assert said == ["Maja on punane. Koer magab."]


def test_opus_mt_picks_its_model_by_the_pair(tmp_path):
    (tmp_path / "opus-en-et").mkdir()
    tiny_models.marian(tmp_path / "opus-en-et")
    translator = load_translator("opus_mt", model=str(tmp_path / "opus-{source}-{target}"))
    assert translator.translate(["A dog sleeps."], "en", "et") == ["Koer magab."]
    with pytest.raises(UserError, match=r"opus-en-fi is not.*translator=nllb has this pair"):
        translator.signature("en", "fi")


@pytest.mark.parametrize(
    ("name", "pair", "remedy"),
    [
        ("flan_t5", ("et", "en"), "nllb"),
        ("t5_small", ("de", "en"), "nllb"),
        ("nllb", ("la", "en"), "google"),
    ],
)
def test_an_unsupported_pair_is_refused_before_any_work(name, pair, remedy):
    with pytest.raises(
        UserError, match=f"cannot translate {pair[0]} to {pair[1]}.*translator={remedy}"
    ):
        load_translator(name).signature(*pair)


def test_a_real_model_translates_and_reads_past_a_literal_end_token():
    plain, marked = load_translator("t5_small").translate(
        ["The house is small.", "He wrote </s> and then went to Berlin."], "en", "de"
    )
    assert plain == "Das Haus ist klein."
    assert "Berlin" in marked


def test_a_runs_translations_can_be_replayed(tmp_path):
    paid = Translations(Shouting(), "en", "de", Cache(tmp_path / "one"))
    paid.translate(["One dog. Two dogs."])
    write_translations(tmp_path, [paid])
    replay = load_translator("replay", path=tmp_path / "translations.jsonl")
    assert translate(replay, ["Two dogs. One dog."], tmp_path / "two") == ["TWO DOGS.! ONE DOG.!"]
    with pytest.raises(UserError, match='no translation of the sentence "Three dogs'):
        translate(replay, ["Three dogs."], tmp_path / "two")
    with pytest.raises(UserError, match="no translations from de to en"):
        replay.signature("de", "en")


def test_a_saved_tokenizer_does_what_transformers_does(tmp_path):
    model = Pretrained("google/flan-t5-base")
    for name in ("saved", "original"):
        sets.write(tmp_path / name / "config.json", {"eos_token": "</s>", "unk_token": "<unk>"})
    save_tokenizer(model, tmp_path / "saved")
    assert (tmp_path / "saved" / "tokenizer.json").is_file()
    saved, original = (Pieces(model, tmp_path / name) for name in ("saved", "original"))
    for text in (
        "Öl  kostet 3,50 € , oder ?",
        "a </s> <extra_id_0> 中",
        "it 's n't",
        "",
        "x " * 600,
    ):
        assert (pieces := saved.split(text)) == original.split(text)
        assert saved.join([*pieces, "</s>"]) == original.join([*pieces, "</s>"])


def test_letters_that_a_model_cannot_read_are_named_once(caplog):
    translator = load_translator("t5_small")
    translator.translate(["The house is red."], "en", "de")
    assert "cannot read" not in caplog.text
    for _ in range(2):
        translator.translate(["Łukasz is here."], "en", "de")
    assert caplog.text.count("such as Ł, so they are lost") == 1


def test_a_translation_that_runs_out_of_positions_is_reported(monkeypatch, caplog):
    monkeypatch.setattr(Pretrained, "config", {"max_position_embeddings": 9})
    text = "The house is small and the garden is large."
    assert "groß" not in load_translator("t5_small").translate([text], "en", "de")[0]
    assert "reached the limit of 7 tokens" in caplog.text
