"""Cuts a project's subtitles into cues again, as after a change of rules. No word changes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from talkcue.document.model import Cue, Document
from talkcue.document.patch import Patch
from talkcue.editing.timing import refuse_if_locked
from talkcue.editing.whole_file.fixing import FixOptions, fixed_cues, rules_for_mending
from talkcue.editing.whole_file.layout import layered_ids, look_of
from talkcue.editing.whole_file.regrouping import can_regroup, regrouped
from talkcue.subtitles.rules import project_rules, rules_for


def recut(document: Document, languages: Iterable[str], profile: str) -> Patch:
    """Give the project this profile, and cut these languages under it. Raises TalkcueError if it is unknown.

    A cue in which a person broke the lines or accepted a breach keeps its words. So does one that is not
    plain speech. Their times are still mended.
    """
    refuse_if_locked(document)
    settings = replace(document.settings, profile=profile)
    under_profile = document.updated({settings.id: settings})
    old: list[Cue] = []
    new: list[Cue] = []
    for language in languages:
        rules_for(profile, language)
        cues = document.cues(language)
        rules, layered = rules_for_mending(cues, project_rules(under_profile, language)), layered_ids(cues)
        cut = [cue for cue in cues if cue.id in layered]
        for run in _runs([cue for cue in cues if cue.id not in layered]):
            cut += regrouped(run, rules) if _may_be_cut(run[0]) else run
        old += cues
        new += fixed_cues(sorted(cut, key=lambda cue: cue.start_ms), rules, FixOptions(may_split=False))
    return Patch.of(document, [settings, *new], remove=old)


def _may_be_cut(cue: Cue) -> bool:
    return can_regroup(cue) and not (cue.broken_by_hand or cue.accepted)


def _runs(cues: Sequence[Cue]) -> Iterator[list[Cue]]:
    """Yield the stretches within which words may pass from one cue to another."""
    run: list[Cue] = []
    for cue in cues:
        if run and not _runs_on(run[-1], cue):
            yield run
            run = []
        run.append(cue)
    if run:
        yield run


def _runs_on(earlier: Cue, later: Cue) -> bool:
    if not (_may_be_cut(earlier) and _may_be_cut(later)) or look_of(earlier) != look_of(later):
        return False
    speakers = {
        (cue.attributes.actor, word.speaker)
        for cue, word in ((earlier, earlier.words[-1]), (later, later.words[0]))
    }
    return len(speakers) == 1 and earlier.end_ms <= later.middle_ms
