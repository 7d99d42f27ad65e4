"""Scoring one answer, officially and with regard to its language."""

import re
import string
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import regex

from nativegap.text.words import UNSPACED

_WITHOUT_ASCII_PUNCTUATION = str.maketrans("", "", string.punctuation)
# The standard library's \b, as the official script has it: regex's differs at combining marks.
_ENGLISH_ARTICLE = re.compile(r"\b(?:a|an|the)\b")

_ARTICLES = {
    "ar": r"\bال(?=\w\w)",
    "ca": r"\b(?:el|la|els|les|un|una|uns|unes)\b|\bl['’]",
    "da": r"\b(?:en|et|den|det|de)\b",
    "de": r"\b(?:d(?:er|ie|as|en|em|es)|ein(?:e[mnrs]?)?)\b",
    "el": r"\b(?:ο|η|το|οι|τα|του|τησ|των|τον|την|τη|τουσ|τισ|ένασ|μια|μία|ένα|έναν|ενόσ|μιασ)\b",
    "en": r"\b(?:a|an|the)\b",
    "es": r"\b(?:el|la|los|las|un|una|unos|unas)\b",
    "fr": r"\b(?:le|la|les|un|une|des)\b|\bl['’]",
    "hu": r"\b(?:a|az|egy)\b",
    "it": r"\b(?:il|lo|la|i|gli|le|uno|una)\b|\b(?:l|un)['’]|\bun\b",
    "nl": r"\b(?:de|het|een)\b",
    "pt": r"\b(?:o|a|os|as|um|uma|uns|umas)\b",
    "ro": r"\b(?:un|o|unui|unei|niște)\b",
    "sv": r"\b(?:en|ett|den|det|de)\b",
    "vi": r"\b(?:cái|chiếc|những|các)\b",
}
_PUNCTUATION = regex.compile(r"[\p{P}\p{Cf}$+<=>^`|~]")
_TOKEN = regex.compile(rf"(?=[{UNSPACED}])\X|[^\s{UNSPACED}]+")


class Score(NamedTuple):
    """Both from 0 to 100."""

    exact_match: float
    f1: float


def official_score(prediction: str, references: Sequence[str]) -> Score:
    """SQuAD v1.1. Two answers that both normalise to nothing match exactly, with an F1 of 0."""
    return _best(prediction, references, _official_tokens)


def language_aware_score(prediction: str, references: Sequence[str], language: str) -> Score:
    """Drops Unicode punctuation and the language's own articles, and compares scripts that have
    no spaces by character."""
    return _best(prediction, references, partial(language_tokens, language=language))


def _official_tokens(text: str) -> list[str]:
    return _ENGLISH_ARTICLE.sub(" ", text.lower().translate(_WITHOUT_ASCII_PUNCTUATION)).split()


def language_tokens(text: str, language: str) -> list[str]:
    text = unicodedata.normalize("NFC", text)
    if language in ("tr", "az"):
        text = text.replace("İ", "i").replace("I", "ı")
    text = text.casefold()
    # Marks go first, or the A of "U.S.A." would be an article. An apostrophe can end one.
    words = _PUNCTUATION.sub(lambda mark: mark[0] * (mark[0] in "'’"), text)
    bare = regex.sub(_ARTICLES.get(language.split("-")[0], "(?!)"), " ", words)
    # An answer may be nothing but an article, as in "vitamin A" cut to "A", or a sign.
    for form in (_PUNCTUATION.sub("", bare), _PUNCTUATION.sub("", text), text):
        if tokens := _TOKEN.findall(form):
            return tokens
    return []


def _best(prediction: str, references: Sequence[str], split: Callable[[str], list[str]]) -> Score:
    predicted = split(prediction)
    exact = f1 = 0.0
    for reference in map(split, references):
        exact = max(exact, predicted == reference)
        if shared := (Counter(predicted) & Counter(reference)).total():
            f1 = max(f1, 2 * shared / (len(predicted) + len(reference)))
    return Score(100.0 * exact, 100.0 * f1)
