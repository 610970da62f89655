"""Says how a translation's cues differ from those of the template."""

from collections.abc import Sequence

from talkcue.document.model import Cue, Document
from talkcue.i18n import _, ngettext, number
from talkcue.languages import name
from talkcue.translate.placement.cue_parts import counterparts

_CUES_NAMED = 5


def template_mismatch(document: Document, language: str) -> str:
    """Return a report, or an empty string if the language has exactly the source's cues and times."""
    sources, translated = document.cues(document.settings.language), document.cues(language)
    matched = counterparts(document, language)
    unmatched = [cue for cue in sources if cue.id not in matched and cue.text]
    stray_count = len(translated) - len(matched)
    if not (unmatched or stray_count):
        return ""
    sentences = [
        _("The cues in {language} do not match the template: they number {count}, against {wanted}.")
        if len(translated) != len(sources)
        else _("The cues in {language} do not match the template, though both have {count}.")
    ]
    if unmatched:
        sentences.append(
            ngettext(
                "{unmatched} of the template's has none with its times: {numbers}.",
                "{unmatched} of the template's have none with their times: {numbers}.",
                len(unmatched),
            )
        )
    if stray_count:
        sentences.append(
            ngettext("{strays} has times of its own.", "{strays} have times of their own.", stray_count)
        )
    return " ".join(sentences).format(
        language=name(language),
        count=number(len(translated)),
        wanted=number(len(sources)),
        unmatched=number(len(unmatched)),
        numbers=_numbers_of(document, unmatched),
        strays=number(stray_count),
    )


def _numbers_of(document: Document, cues: Sequence[Cue]) -> str:
    numbers = ", ".join(str(document.index(cue) + 1) for cue in cues[:_CUES_NAMED])
    if len(cues) > _CUES_NAMED:
        return _("cues {numbers} and others").format(numbers=numbers)
    return ngettext("cue {numbers}", "cues {numbers}", len(cues)).format(numbers=numbers)
