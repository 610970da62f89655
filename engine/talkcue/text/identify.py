"""Which language a text is in, by CLD2's tables of letter sequences."""

import pycld2

from talkcue import languages
from talkcue.text.words import parts

_CODES = {"nn": "no", "sco": "en", "zh-Hant": "zh"}  # CLD2's, where Talkcue has a wider one
_LEAST_SHARE = 60  # per cent of the text


def language_of(words: list[str], *, guess: bool = False) -> str | None:
    """None if there is too little to tell by, unless a `guess` will do."""
    text = " ".join("".join(filter(str.isprintable, parts(word)[1])) for word in words)
    _, code, share, _ = pycld2.detect(text, isPlainText=True, bestEffort=guess)[2][0]
    return languages.find(_CODES.get(code, code)) if guess or share >= _LEAST_SHARE else None
