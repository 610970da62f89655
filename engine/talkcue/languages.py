"""The languages that a project may hold, by code."""

import re

from talkcue.errors import TalkcueError
from talkcue.i18n import _, pgettext

LanguagePair = tuple[str, str]  # the source language and the target language

# Code, English name, then other spellings: three-letter codes (ISO 639-2/T first) and its own name.
_TABLE = """
af Afrikaans afr; sq Albanian sqi alb shqip; am Amharic amh; ar Arabic ara العربية; hy Armenian hye arm;
az Azerbaijani aze; eu Basque eus baq euskara; be Belarusian bel; bn Bengali ben; bs Bosnian bos;
bg Bulgarian bul български; my Burmese mya bur; ca Catalan cat català;
zh Chinese zho chi chs cht cmn mandarin 中文;
hr Croatian hrv hrvatski; cs Czech ces cze čeština; da Danish dan dansk; nl Dutch nld dut nederlands;
en English eng; eo Esperanto epo; et Estonian est eesti; fa Farsi fas per pes persian فارسی;
tl Filipino fil tgl tagalog; fi Finnish fin suomi; fr French fra fre français francais; gl Galician glg;
ka Georgian kat geo; de German deu ger deutsch; el Greek ell gre ελληνικά; gu Gujarati guj; ha Hausa hau;
he Hebrew heb iw עברית; hi Hindi hin; hu Hungarian hun magyar; is Icelandic isl ice; id Indonesian ind;
ga Irish gle; it Italian ita italiano; ja Japanese jpn 日本語; kn Kannada kan; kk Kazakh kaz; km Khmer khm;
ko Korean kor 한국어; ku Kurdish kur; lo Lao lao; lv Latvian lav latviešu; lt Lithuanian lit lietuvių;
mk Macedonian mkd mac; ms Malay msa; ml Malayalam mal; mt Maltese mlt malti; mr Marathi mar;
mn Mongolian mon; ne Nepali nep; no Norwegian nor nb nob norsk; ps Pashto pus; pl Polish pol polski;
pt Portuguese por pob português; pa Punjabi pan; ro Romanian ron rum română; ru Russian rus русский;
sr Serbian srp; si Sinhala sin; sk Slovak slk slo slovenčina; sl Slovenian slv slovene slovenščina;
so Somali som; es Spanish spa español; sw Swahili swa; sv Swedish swe svenska; ta Tamil tam; te Telugu tel;
th Thai tha; tr Turkish tur türkçe; uk Ukrainian ukr українська; ur Urdu urd; uz Uzbek uzb;
vi Vietnamese vie; cy Welsh cym wel; yi Yiddish yid; yo Yoruba yor; zu Zulu zul
"""  # untranslated
_ROWS = [row.split() for row in _TABLE.split(";")]
_NAMES = {code: english for code, english, *_others in _ROWS}
_TERMINOLOGICAL = {code: three_letters for code, _english, three_letters, *_others in _ROWS}
_SPELLINGS = {spelling.casefold(): row[0] for row in _ROWS for spelling in row}
_BIBLIOGRAPHIC = {
    "sq": "alb", "hy": "arm", "eu": "baq", "my": "bur", "zh": "chi", "cs": "cze", "nl": "dut", "fa": "per",
    "fr": "fre", "ka": "geo", "de": "ger", "el": "gre", "is": "ice", "mk": "mac", "ms": "may", "ro": "rum",
    "sk": "slo", "cy": "wel",
}  # fmt: skip
_ALIKE = (
    ("bg", "mk"),
    ("bs", "hr", "sr", "sl"),
    ("cs", "sk"),
    ("da", "no"),
    ("es", "gl"),
    ("gl", "pt"),
    ("hi", "ur"),
    ("id", "ms"),
    ("no", "sv"),
)
_RIGHT_TO_LEFT = {"ar", "fa", "he", "ps", "ur", "yi"}
_REGION = re.compile(r"(?:(?<=^[a-z]{2})|(?<=^[a-z]{3}))([-_]([a-z]{2}|[a-z]{4}|\d{3}))+$")
# What players and media servers write beside the language: the kind of track, or its number.
_TRACK_FLAG = re.compile(
    r"forced|foreign|sdh|cc|hi|hoh|default|full|signs|songs|commentary|auto|orig|original|\d{1,2}"
    r"|plain|netflix|teletext",  # the variants that Talkcue writes
    re.IGNORECASE,
)


def codes() -> tuple[str, ...]:
    """Return the code of every language, in the order of their English names."""
    return tuple(_NAMES)


def alike(one: str, other: str) -> bool:
    """Tell whether the languages are the same, or so close that a few seconds of one pass for the other."""
    return one == other or any(one in group and other in group for group in _ALIKE)


def english_name(code: str) -> str:
    """Return the language's name in English, for models and for files that others will read."""
    return _NAMES.get(code, code)


def name(code: str) -> str:
    """Return the language's name in the person's language, as it stands within a sentence."""
    return pgettext("language", english_name(code))


def title(code: str) -> str:
    """Return the language's name in the person's language, with a capital, to stand alone."""
    return name(code)[:1].upper() + name(code)[1:]


def find(text: str) -> str | None:
    """Return the code for "fr", "FR-ca", "fra", "French" or "français", or None. A region is dropped."""
    return _SPELLINGS.get(_REGION.sub("", text.strip().casefold()))


def parse(text: str) -> str:
    """Return the code for a language that the user typed. Raise TalkcueError if it is unknown.

    This takes what `find` takes, and also a name in the person's language.
    """
    code = find(text) or next((each for each in _NAMES if name(each).casefold() == text.casefold()), None)
    if code is None:
        message = _("“{text}” is not a known language: give a code such as fr or a name such as French.")
        raise TalkcueError(message.format(text=text))
    return code


def of_file(file_name: str) -> str | None:
    """Return the language in a name such as "talk.fr.srt" or "film.pt-BR.forced.srt"."""
    return split_file_name(file_name)[1]


def split_file_name(file_name: str) -> tuple[str, str | None]:
    """Return a file's name without its language, track flags and suffix, and the language, if it names one.

    "hi" marks subtitles for the hearing impaired in "film.en.hi.srt", and is Hindi in "film.hi.srt".
    """
    stem = file_name.rsplit(".", 1)[0]
    first_part, *tags = stem.split(".")
    flags = []
    while tags and _TRACK_FLAG.fullmatch(tags[-1]):
        flags.append(tags.pop().lower())
    language = _of_tag(tags[-1]) if tags else None
    # A capital tells the last word of a title from a code, as in "Let.It.Be.hi.srt" and "Lesson.No.5.srt".
    ends_title = bool(tags) and len(tags[-1]) == 2 and tags[-1].istitle()
    if "hi" in flags and (language is None or ends_title):
        language = "hi"
    elif language is None or (ends_title and any(flag.isdigit() for flag in flags)):
        return stem, None
    else:
        tags.pop()
    while tags and _TRACK_FLAG.fullmatch(tags[-1]) and not tags[-1].isdigit():
        tags.pop()
    return ".".join((first_part, *tags)), language


def _of_tag(tag: str) -> str | None:
    """Return the language in one part of a name, which may hold a flag too: "en-forced", "en[cc]"."""
    language, *rest = re.split(r"[-_ (\[]+", tag.rstrip(")]"))
    regions = [part for part in rest if not _TRACK_FLAG.fullmatch(part)]
    if len(language) > 3 and "(" in tag:  # a name and not a code, as in "Portuguese (Brazil)"
        return find(language)
    return find("-".join((language, *regions)))


def three_letter_code(code: str, *, bibliographic: bool = False) -> str:
    """Return the code of ISO 639-2. MP4 wants its terminological one, and Matroska its bibliographic one."""
    if bibliographic and code in _BIBLIOGRAPHIC:
        return _BIBLIOGRAPHIC[code]
    return _TERMINOLOGICAL.get(code, "und")


def is_right_to_left(code: str) -> bool:
    return code in _RIGHT_TO_LEFT
