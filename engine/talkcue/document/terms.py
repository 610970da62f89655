"""What a project's settings hold about its glossary's terms and its topic."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import PureWindowsPath

from talkcue.language_tags import by_fit, fallbacks, home_variant

EVERY_LANGUAGE = ""  # stands for all translations, as the language of a `Rendering` does


@dataclass(frozen=True, slots=True)
class Rendering:
    """How a glossary term is translated. If `text` is the term, it is not to be translated."""

    term: str
    text: str
    language: str = EVERY_LANGUAGE


@dataclass(frozen=True, slots=True)
class SoundsLike:
    """A glossary term, spelt as it is said."""

    term: str
    text: str


@dataclass(frozen=True, slots=True)
class TermNote:
    """What a glossary says about a term, for people to read: a definition, or advice on its use."""

    term: str
    text: str


@dataclass(frozen=True, slots=True)
class ContextFile:
    """The text of a file about the talk's topic, such as its slides, or an n-gram model in ARPA form.

    Unless it is `embedded`, the text is never stored, and is read from the file again when it is needed.
    """

    name: str
    text: str
    embedded: bool = True
    path: str = ""
    digest: str = ""  # SHA-256 of the file
    encoding: str | None = None  # if a person named one


@dataclass(frozen=True, slots=True)
class AdaptationLink:
    """Names an adaptation's file. The file holds other talks' words, so it is never stored in a project."""

    path: str
    digest: str  # SHA-256 of the file

    @property
    def name(self) -> str:
        return PureWindowsPath(self.path).name  # reads either system's separators


def languages_serving(renderings: Iterable[Rendering], language: str) -> list[str]:
    """Return the languages whose renderings hold for a translation into this one, the strongest first.

    "fr-CA" holds for "fr" only where it is the glossary's main French. Otherwise it has exceptions.
    """
    counts = Counter(rendering.language for rendering in renderings)
    usual = (*fallbacks(language), home_variant(language))
    return [tag for tag in by_fit(counts, language) if tag in usual or counts[tag] > counts[language]]
