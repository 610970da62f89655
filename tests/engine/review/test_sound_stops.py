from dataclasses import replace

import pytest

from talkcue.document.model import Cue, Document, Gap, GapKind, Settings, Translation
from talkcue.editing.cues import NEW_CUE_MS
from talkcue.editing.history import History
from talkcue.editing.sound_labels import label_at
from talkcue.editing.translation.status import needs_translation
from talkcue.errors import TalkcueError
from talkcue.models.translation_routes import targets_from
from talkcue.review.queue import ReviewQueue
from talkcue.review.sound_stops import label_gap
from talkcue.review.stops import StopReason
from talkcue.subtitles.rules import Rules, project_rules
from talkcue.text.sound_labels import Sound, label_of, usual_label
from talkcue.text.words import words_from

SOUND = Gap(2100, 5900, GapKind.SOUND)


def cue(language, start_ms, end_ms, text, sentence):
    return Cue(language, start_ms, end_ms, words_from(text, language, sentence=sentence))


def talk(*more, sound=SOUND, second_sentence=4, **settings):
    cues = (
        cue("en", 0, 2400, "Hello.", 2),
        cue("en", sound.end_ms, sound.end_ms + 2000, "Thanks.", second_sentence),
    )
    return Document.of(Settings(**{"targets": ("fr", "de")} | settings), [*cues, sound, *more])


def stops_of(document):
    rules = {language: project_rules(document, language) for language in document.languages}
    return ReviewQueue.of(document, rules).stops


def labelled(document, sound=Sound.APPLAUSE):
    return label_gap(document, document.gaps[0], sound).applied_to(document)


def shown(document, language):
    return [(each.start_ms, each.end_ms, each.text) for each in document.cues(language)]


def test_one_step_labels_every_language_and_one_undoes_it():
    history = History(before := talk())
    assert [stop.reason for stop in stops_of(before)] == [StopReason.SOUND]
    history.edit("", lambda document: label_gap(document, SOUND, Sound.LAUGHTER))
    document = history.document
    assert shown(document, "en")[1] == (2400, 5900, "(Laughter)")
    assert shown(document, "fr") == [(2400, 5900, "(Rires)")]
    assert shown(document, "de") == [(2400, 5900, "(Lachen)")]
    assert not needs_translation(document, "fr", document.cues("fr")[0].words[0].sentence)
    assert stops_of(document) == []
    history.undo()
    assert dict(history.document.items) == dict(before.items)


def test_labels_keep_the_profiles_brackets_case_and_times():
    document = labelled(talk(sound=Gap(2100, 60_000, GapKind.SOUND), profile="netflix"), Sound.MUSIC)
    assert shown(document, "en")[1] == (2483, 9483, "[music]")
    assert [document.cues(each)[0].text for each in ("fr", "de")] == ["[musique]", "[Musik]"]


def test_a_profile_with_an_unknown_kind_of_label_is_refused():
    with pytest.raises(TalkcueError, match="labelled like"):
        Rules(sound_label="{}")


def test_a_translation_that_lingers_keeps_its_times():
    document = labelled(talk(cue("fr", 0, 3500, "Bonjour.", 2), cue("de", 0, 5800, "Hallo.", 2)))
    assert shown(document, "fr") == [(0, 3500, "Bonjour."), (3500, 5900, "(Applaudissements)")]
    assert shown(document, "de") == [(0, 5800, "Hallo. (Applaus)")]


def test_another_label_takes_the_place_of_the_first():
    document = labelled(labelled(talk(cue("de", 0, 5800, "Hallo.", 2))), Sound.MUSIC)
    texts = [[each.text for each in document.cues(language)] for language in document.languages]
    assert texts == [["Hello.", "(Music)", "Thanks."], ["(Musique)"], ["Hallo. (Musik)"]]
    assert sum(isinstance(item, Translation) for item in document.items.values()) == 2


def test_a_sentence_runs_on_past_a_label():
    assert labelled(talk(second_sentence=2)).cues("en")[1].sign
    assert not labelled(talk()).cues("en")[1].sign


def test_a_language_without_a_listed_word_gets_the_english_and_a_stop():
    document = labelled(talk(targets=("yo",)))
    assert [(stop.reason, stop.language) for stop in stops_of(document)] == [(StopReason.FLAGGED, "yo")]


def test_every_language_that_can_be_translated_into_has_the_labels():
    assert all(label_of(sound, language, "(Sound)") for sound in Sound for language in targets_from("en"))
    assert usual_label("RIRES", "fr", "es") == "RISAS"


def test_there_is_no_stop_where_no_label_could_be_written():
    assert stops_of(talk(cue("en", 3000, 4000, "(Bang)", 6))) == []
    assert stops_of(talk(template=True)) == []
    assert stops_of(talk(sound=replace(SOUND, reviewed=True))) == []


def test_a_sound_that_is_talked_over_is_labelled_at_the_end_of_its_cue():
    document = talk(cue("fr", 0, 1500, "Bonjour", 2), cue("fr", 1500, 2400, "à tous.", 2), targets=("fr",))
    document = label_at(document, Sound.LAUGHTER, 100).applied_to(document)
    assert shown(document, "en")[0] == (0, 2400, "Hello. (Laughter)")
    assert shown(document, "fr") == [(0, 1500, "Bonjour"), (1500, 2400, "à tous. (Rires)")]
    assert document.sentence_text("en", 2) == "Hello."


def test_a_label_at_the_playhead_replaces_the_one_that_is_shown_and_no_other():
    document = talk()
    for sound, at_ms in ((Sound.MUSIC, 3600), (Sound.LAUGHTER, 2500), (Sound.APPLAUSE, 4000)):
        document = label_at(document, sound, at_ms).applied_to(document)
    assert shown(document, "fr") == [(2500, 3600, "(Rires)"), (3600, 3600 + NEW_CUE_MS, "(Applaudissements)")]
