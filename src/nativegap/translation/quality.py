"""Signs that a translation failed."""

import re

from nativegap.text.words import comparable_length

# Not regex, which takes longer over back-references.
_REPEATS = re.compile(r"(.{2,60}?)\1{3}|(\w)\2{11}", re.DOTALL)


def translation_flag(source: str, translation: str) -> str | None:
    """`empty`, `looping` or `short` for a suspect translation."""
    if not translation.strip():
        return "empty"
    given, made = comparable_length(source), comparable_length(translation)
    if made > 2.5 * given + 40 or (_REPEATS.search(translation) and not _REPEATS.search(source)):
        return "looping"
    if given >= 30 and made < 0.45 * given:
        return "short"
    return None
