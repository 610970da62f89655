"""The flags that ask what was said, which checking the source's words answers."""

from talkcue.i18n import pattern_of, stored

IF_MISHEARD = stored("If “{heard}” was “{other}”, the translation would differ.")
IF_UNSAID = stored("If “{heard}” was not said, the translation would differ.")
_PATTERNS = pattern_of(IF_MISHEARD), pattern_of(IF_UNSAID)


def is_about_rivals(flag: str) -> bool:
    return any(pattern.fullmatch(flag) for pattern in _PATTERNS)
