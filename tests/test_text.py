from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nativegap.errors import UserError
from nativegap.text.languages import language_code
from nativegap.text.sentences import sentence_spans, split_to_fit
from nativegap.text.words import word_spans

AWKWARD = st.text("aB1 .!?\n\r„“()。中ไ้\u0301\u200b\xa0😀\x00", max_size=60)


@pytest.mark.parametrize(
    ("language", "sentences"),
    [
        ("et", ["Vabariik kuulutati välja 24. veebruaril 1918. aastal.", "See on püha."]),
        ("et", ["Ta kirjutas palju, nt. romaane."]),
        ("de", ["Er lebte im 19. Jahrhundert in Köln.", "Dort starb er 1890.", "Das war früh."]),
        ("de", ["Ludwig XIV. König zu nennen, ist z. B. üblich."]),
        ("en", ["He scored 24.", "Then J. R. Smith left."]),
        ("ru", ["Он родился в 1799 г. в Москве.", "Это поэт."]),
        ("ko", ["그는 서울에 있다.", "1945년에 전쟁이 끝났다."]),
        ("ar", ["ذهب د. أحمد إلى مصر.", "1945 كانت سنة صعبة."]),
        ("th", ["เขาเกิดใน พ.ศ. 2500"]),
        ("fr", ["Voici E\u0301. Zola."]),
        ("ka", ["ეს სახლია.", "ის დიდია."]),
    ],
)
def test_sentences_end_only_where_they_do(language, sentences):
    text = " ".join(sentences)
    assert [span.of(text) for span in sentence_spans(text, language)] == sentences


@given(AWKWARD, st.sampled_from(["en", "de", "zh", "th", "und"]))
def test_sentences_hold_all_of_a_text_in_order(text, language):
    spans = sentence_spans(text, language)
    assert all(one.end <= other.start for one, other in pairwise(spans))
    assert "".join("".join(span.of(text) for span in spans).split()) == "".join(text.split())


@given(AWKWARD, st.integers(1, 20))
def test_a_long_text_is_split_and_never_cut(text, limit):
    pieces = split_to_fit(text, lambda piece: len(piece) <= limit)
    assert "".join(pieces) == text
    assert max(map(len, pieces)) <= limit


def test_a_split_prefers_the_end_of_a_clause():
    pieces = split_to_fit("one two three, four five six seven", lambda piece: len(piece) < 25)
    assert pieces == ["one two three, ", "four five six seven"]


def test_words_keep_their_accents_and_han_stands_alone():
    text = "Ku\u0308he, 中文 x2\u200b"
    assert [span.of(text) for span in word_spans(text)] == ["Ku\u0308he", ",", "中", "文", "x2"]


@pytest.mark.parametrize(
    ("tag", "code"),
    {
        "EN": "en", "et-EE": "et", "et_EE": "et", "deu": "de", "zh-CN": "zh", "zh-TW": "zh-Hant",
        "arb_Arab": "ar", "sr-Latn": "sr-Latn", False: "no",
    }.items(),
)  # fmt: skip
def test_a_language_has_one_code(tag, code):
    assert language_code(tag) == code


@pytest.mark.parametrize("tag", ["German", "", None, "xx"])
def test_what_is_no_language_is_refused(tag):
    with pytest.raises(UserError, match="ISO code"):
        language_code(tag)
