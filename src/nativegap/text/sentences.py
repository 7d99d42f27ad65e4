"""Sentence boundaries."""

from collections.abc import Callable

import regex
import sentencex

from nativegap.text.span import Span
from nativegap.text.words import grapheme_edges

# These write "the 19th" as "19.", and the word after it may be capitalised. An undetermined
# language is among them, since joining two sentences harms less than cutting one.
_ORDINAL_STOP_LANGUAGES = frozenset(
    {"bs", "cs", "da", "de", "et", "eu", "fi", "fo", "hr", "hu", "is", "lb", "lv"}
    | {"nb", "nn", "no", "pl", "sk", "sl", "sr", "tr", "und"}
)
_ENDS_IN_ORDINAL = regex.compile(r"(?:^|[\s(\[„“\"/–-])(?:\d{1,3}|[IVX]{1,5})\.$")
# Thai has full stops only in abbreviations.
_ENDS_IN_INITIAL = regex.compile(
    r"(?:(?:^|[\s(.])(?:[\p{Lu}\p{Ll}]\p{M}*|[\p{Arabic}\p{Hebrew}])|\p{Thai})\.$"
)
_CONTINUES = regex.compile(r"(?V1)[(\[]?[\p{Ll}--\p{Georgian}]|[,;:)\]]")
# In scripts without case few letters make a whole word, and in Korean two often do.
_ENDS_IN_SHORT_WORD = regex.compile(
    r"(?V1)\b(?:(?:[\p{Lu}\p{Ll}]\p{M}*){1,3}|(?:[\p{Lo}--\p{Hangul}]\p{M}*){1,2})\.$"
)
_LINE = regex.compile(r"[^\n\r\u2028\u2029]+")
_BREAKS_BEST_FIRST = [
    regex.compile(pattern)
    for pattern in (r"[.!?;:]\s+|[。！？；]", r"[,،–—]\s+|[，、]", r"\s+|\u200b")
]


def sentence_spans(text: str, language: str) -> list[Span]:
    """The sentences of a text, in order. Only white space lies between them."""
    language = language.split("-")[0]
    sentences: list[Span] = []
    for line in _LINE.finditer(text):
        # Only the starts are taken from sentencex, so no text can fall between its sentences.
        found = sentencex.get_sentence_boundaries(language, line[0])
        starts = [line.start(), *(line.start() + each["start_index"] for each in found[1:])]
        first_of_line = len(sentences)
        for start, end in zip(starts, [*starts[1:], line.end()], strict=True):
            span = Span(start, end).trimmed(text)
            if span.length <= 0:
                continue
            if len(sentences) > first_of_line and _is_one_sentence(
                sentences[-1].of(text), span.of(text), language
            ):
                span = Span(sentences.pop().start, span.end)
            sentences.append(span)
    return sentences


def _is_one_sentence(before: str, after: str, language: str) -> bool:
    """sentencex also breaks after ordinals, initials and abbreviations that it does not know."""
    ending = before[-12:]
    return bool(
        _CONTINUES.match(after)
        or _ENDS_IN_INITIAL.search(ending)
        or (after[0].isdigit() and _ENDS_IN_SHORT_WORD.search(ending))
        or (language in _ORDINAL_STOP_LANGUAGES and _ENDS_IN_ORDINAL.search(ending))
    )


def split_to_fit(text: str, fits: Callable[[str], bool]) -> list[str]:
    """Halve a text at its most natural breaks until each piece fits. The pieces add up to it."""
    if fits(text) or len(text) < 2:
        return [text]
    middle = len(text) // 2
    choices = [[match.end() for match in pattern.finditer(text)] for pattern in _BREAKS_BEST_FIRST]
    for cuts in [*choices, grapheme_edges(text), [middle]]:
        if central := [cut for cut in cuts if abs(cut - middle) <= len(text) // 3]:
            cut = min(central, key=lambda cut: abs(cut - middle))
            break
    return split_to_fit(text[:cut], fits) + split_to_fit(text[cut:], fits)
