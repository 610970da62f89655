"""What no model does for a language's variant, and what the user is told where nothing can be done."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from rapidfuzz.distance import Levenshtein

from talkcue import languages
from talkcue.document.model import Settings
from talkcue.i18n import _
from talkcue.job import Job
from talkcue.language_tags import base_language, home_variant, subtags
from talkcue.models import catalogue
from talkcue.text.english_spelling import spelling_of
from talkcue.text.house_style import text_in_house_style
from talkcue.text.normalise import strip_punctuation
from talkcue.text.orthography import can_write_script, in_orthography
from talkcue.text.words import word_texts
from talkcue.translate.constraints.term_match import find_terms, index_terms
from talkcue.translate.model import Hypothesis, Search, TermPair, TranslationModel
from talkcue.translate.sentence_translator import TranslationResult
from talkcue.translate.typography import typeset_copy
from talkcue.writing_systems import is_chinese_or_japanese


class VariantCopier(TranslationModel):
    """Takes a model's place between two variants of one language. `in_variant` converts what it gives."""

    name = "variant"

    def __init__(self, source: str, target: str) -> None:
        self.source, self.target = source, target

    def translate(self, texts: Sequence[str], search: Search, job: Job) -> list[list[Hypothesis]]:
        return [[Hypothesis(typeset_copy(text, self.source, self.target), (), 0.0)] for text in texts]

    def with_terms(self, texts: Sequence[str], terms: Sequence[TermPair]) -> list[str]:
        """Return Chinese with the glossary's words for its terms. Elsewhere, other words have to agree."""
        index = index_terms(terms if is_chinese_or_japanese(self.target) else ())
        replaced = []
        for text in texts:
            for term in reversed(find_terms(text, index, self.source, self.target)):
                text = text[: term.start] + term.translation + text[term.end :]
            replaced.append(text)
        return replaced

    @property
    def notice(self) -> str:
        message = _(
            "{target} is a copy of {source} in its own script, spelling and punctuation, as far as "
            "Talkcue knows them. The wording is not translated, so check it."
        )
        return message.format(target=languages.title(self.target), source=languages.name(self.source))


def in_variant(text: str, source: str, target: str, terms: Collection[str] = ()) -> str:
    """Return a translation in the target's script and spelling. The glossary's `terms` stay as they are."""
    text = in_orthography(text, target, terms, source=source)
    if spelling_of(target, usual=""):
        return text_in_house_style(text, target, Settings(glossary=tuple(terms)))
    return text


def with_text(result: TranslationResult, text: str) -> TranslationResult:
    """Return the result with a respelt text, whose words have the confidence of those that they replace."""
    if text == result.text:
        return result
    old, new = word_texts(result.text), word_texts(text)
    has_confidences = len(result.confidences) == len(old)
    confidences = tuple(result.confidences[at] for at in originals_of(old, new)) if has_confidences else ()
    return replace(result, text=text, confidences=confidences)


def originals_of(old: Sequence[str], new: Sequence[str]) -> list[int]:
    """Return for each word of a respelt text the index of the `old` word that it stands for or follows."""
    if len(old) == len(new):
        return list(range(len(old)))
    old_keys, new_keys = (
        [in_orthography(strip_punctuation(word), "zh") for word in words] for words in (old, new)
    )
    originals: list[int] = []
    old_at = 0
    for same in Levenshtein.opcodes(old_keys, new_keys).as_matching_blocks():
        changed = same.b - len(originals)
        originals += [max(min(old_at + offset, same.a - 1), 0) for offset in range(changed)]
        originals += range(same.a, same.a + same.size)
        old_at = same.a + same.size
    return originals


def variant_notices(model: TranslationModel) -> tuple[str, ...]:
    """Return what to tell the user if the model cannot be asked for its target's script or region."""
    target = model.target
    names = {"variant": languages.name(target), "language": languages.name(base_language(target))}
    if model.instruction_following and not isinstance(model, VariantCopier):
        return ()
    if not can_write_script(target):
        message = _("Talkcue cannot write {variant}, so the text is in the usual script of {language}.")
        return (message.format(**names),)
    if isinstance(model, VariantCopier) or not subtags(target).region or _has_own_token(model):
        return ()
    if target == home_variant(target) or spelling_of(target, usual="") or base_language(target) == "zh":
        return ()
    message = _("The translator is not known to tell {variant} from other {language}, so check the wording.")
    return (message.format(**names),)


def _has_own_token(model: TranslationModel) -> bool:
    """Tell whether the catalogue ranks the model for the target's region, and not just for its language."""
    pair = catalogue.ranked_pair(model.source, model.target)
    if pair is None or not subtags(pair[1]).region:
        return False
    return any(entry.id == model.name for entry in catalogue.translators_for(*pair))
