import random
from dataclasses import replace
from itertools import islice

import pytest

from editor_talk import recognised_cue, rules_of, talk, texts, word_in
from talkcue.document.flags import Flag, FlagKind
from talkcue.document.model import (
    Alternative,
    AlternativeTranslation,
    Cue,
    Document,
    Gap,
    GapKind,
    Settings,
    Translation,
    Word,
)
from talkcue.document.patch import Patch
from talkcue.doubts.priority import STAKE_WEIGHTS, Stake, stake_of
from talkcue.editing import words
from talkcue.editing.settings import add_language
from talkcue.review import stops
from talkcue.review.export_checks import ExportCheck, export_checklist
from talkcue.review.filters import ALL_LANGUAGES, StopFilter
from talkcue.review.queue import ReviewQueue, in_visiting_order, without_repeats
from talkcue.review.remedies import accept_stop, apply_remedy, chance_as_it_is, remedies_for
from talkcue.review.stops import ReviewStop, StopReason


def queue_of(document):
    return ReviewQueue.of(document, rules_of(document))


def listed(document):
    return [
        " ".join(w.text for w in stops.words_of(document, s)) or s.reason for s in queue_of(document).stops
    ]


def untidy():
    """With one stop of every kind."""
    document = talk(gap=True)
    for language, index, text in (("fr", 0, "Bonsoir à tous."), ("en", 0, "Good morning."), ("en", 4, "")):
        document = words.retype(document, document.cues(language)[index], text).applied_to(document)
    record = document.translation("fr", word_in(document, "allot").sentence)
    return Patch.of(document, [replace(record, flags=(Flag(FlagKind.NUMBER_CORRECTED),))]).applied_to(
        document
    )


def test_a_possible_negation_outranks_a_less_confident_word():
    assert listed(talk()) == ["bottle", "can", "allot"]


@pytest.mark.parametrize(
    ("word", "kind"),
    [
        (Word("can", alternatives=(Alternative("can’t", 0.01),)), Stake.NEGATION),
        (Word("never,"), Stake.NEGATION),
        (Word("1773."), Stake.NUMBER),
        (Word("fifteen"), Stake.NUMBER),
        (Word("I'm"), None),
        (Word("river"), None),
    ],
)
def test_what_is_at_stake(word, kind):
    assert stake_of(word, "en") is kind
    assert kind is None or STAKE_WEIGHTS[kind] > 1


def test_worthwhile_stops_come_first_and_each_part_by_what_is_mended_for_the_time():
    made = {"slight": (0.29, 100), "long": (0.9, 20_000), "short": (0.5, 1000), "grave": (0.9, 1000)}
    queue = in_visiting_order(
        ReviewStop(StopReason.WORDS, at, priority, 0, end_ms, "en", at, notes=(title,))
        for at, (title, (priority, end_ms)) in enumerate(made.items())
    )
    assert [stop.notes[0] for stop in queue] == ["grave", "short", "long", "slight"]
    assert [stop.is_worthwhile for stop in queue] == [True, True, True, False]


def test_every_kind_of_stop_is_queued_and_accepting_settles_each():
    flags = [
        Gap(40_000, 44_000, GapKind.UNWRITTEN, "zh"),
        Gap(1000, 3000, GapKind.FOREIGN, "de"),
        Gap(50_000, 51_000, GapKind.DAMAGED),
    ]
    document = untidy().updated({flag.id: flag for flag in flags})
    assert {stop.reason for stop in queue_of(document).stops} == set(StopReason) - {
        StopReason.NAME,
        StopReason.RECUT,
        StopReason.SOUND,
        StopReason.SPEAKER,
        StopReason.UNSURE,
    }
    wording = texts(document), texts(document, "fr")
    for stop in queue_of(document).stops:
        document = accept_stop(document, stop, rules_of(document)[stop.language]).applied_to(document)
    assert queue_of(document).stops == []
    assert (texts(document), texts(document, "fr")) == wording


def test_remedies_include_deletion_and_applying_one_lowers_the_errors_expected():
    document = talk()
    before = queue_of(document)
    remedies = remedies_for(document, before.stops[0])
    assert [remedy.text for remedy in remedies] == ["botel", "battle", ""]
    after = queue_of(apply_remedy(document, before.stops[0], remedies[0]).applied_to(document))
    assert before.expected_errors - after.expected_errors == pytest.approx(0.6)
    assert after.checked_share > before.checked_share == 0


def test_the_list_before_export_names_stale_empty_unreviewed_and_rule_breaking_cues():
    document = untidy()
    document = words.retype(document, document.cues("fr")[1], "mot " * 30).applied_to(document)
    document = add_language(document, "he").applied_to(document)
    found = {(r.check, r.language, r.at_ms) for r in export_checklist(document, queue_of(document).stops)}
    assert found >= {
        (ExportCheck.STALE, "fr", 1000),
        (ExportCheck.EMPTY, "en", 13_000),
        (ExportCheck.EMPTY, "he", 1000),
        (ExportCheck.UNREVIEWED, "en", 4000),
        (ExportCheck.FLAGGED, "fr", 10_000),
        (ExportCheck.RULE, "fr", 4000),
    }


def test_a_doubtful_word_comes_before_the_translation_that_rests_on_it():
    flag, word = (
        ReviewStop(StopReason.FLAGGED, 1, 0.7, 0, 900, "fr", 5),
        ReviewStop(StopReason.WORDS, 2, 0.7, 400, 600, "en", 5),
    )
    assert in_visiting_order([flag, word]) == [word, flag]


def test_translations_of_equal_priority_are_visited_in_order_of_time():
    ids = [5003, 5001, 5004, 5002]  # neither sorting them nor a set of them gives the order of time
    items = []
    for index, sentence in enumerate(ids):
        cue = recognised_cue("Good evening.", 5000 * index, sentence)
        translated = Cue("fr", cue.start_ms, cue.end_ms, (Word("Bonsoir.", sentence=sentence),))
        flags = (Flag(FlagKind.NUMBER_CORRECTED),)
        items += [cue, translated, Translation("fr", sentence, cue.text, "a model", flags=flags)]
    queue = queue_of(Document.of(Settings(targets=("fr",)), items))
    assert len({stop.priority for stop in queue.stops}) == 1
    assert [stop.sentence for stop in queue.stops] == ids


def test_no_remedy_is_likelier_than_the_text_and_the_list_adds_up():
    generator = random.Random(0)
    for _ in range(50):
        cue = recognised_cue("These small words stand.", 0, 7)
        doubted = []
        for word in cue.words:
            confidence = generator.uniform(0.1, 0.85)
            spans = (1, generator.choice((1, 2)))
            others = tuple(
                Alternative(f"other{n}", (1 - confidence) / 2, span) for n, span in enumerate(spans)
            )
            doubted.append(replace(word, confidence=confidence, alternatives=others))
        document = Document.of(Settings(), [replace(cue, words=tuple(doubted))])
        chances = [each.probability for each in remedies_for(document, queue_of(document).stops[0])]
        as_it_is = chance_as_it_is(doubted)
        assert max(chances) <= as_it_is and as_it_is + sum(chances) <= 1 + 1e-9


def test_a_template_shows_its_translation_alone_until_the_filter_is_widened():
    document = untidy()
    template = Patch.of(document, [replace(document.settings, template=True)]).applied_to(document)
    queue = queue_of(document).stops
    assert StopFilter().apply(queue, document) == queue
    assert {stop.language for stop in StopFilter().apply(queue, template)} == {"fr"}
    assert StopFilter(ALL_LANGUAGES).apply(queue, template) == queue
    assert [stop.reason for stop in StopFilter("en", StopReason.GAP).apply(queue, template)] == [
        StopReason.GAP
    ]
    assert StopFilter("de").apply(queue, document) == queue  # a language that has been removed


def test_checking_one_word_of_a_disputed_phrase_settles_the_translations_stop():
    cue = recognised_cue("She is having fun.", 0, 7)
    flag = Flag.of(FlagKind.IF_MISHEARD, heard="is having", other="has")
    rival = AlternativeTranslation("She has fun.", "Elle rit.", 0.3)
    record = Translation("fr", 7, cue.text, "a model", (flag,), rivals=(rival,))
    document = Document.of(Settings(targets=("fr",)), [cue, record])
    assert stops.translation_stops(document, "fr", 7)
    document = words.mark_reviewed(document, [cue], {cue.words[1].id}).applied_to(document)
    assert stops.translation_stops(document, "fr", 7) == []


def followed(queue, document):
    """Bring the queue up to date, and return its stops."""
    list(queue.update_in_steps(document, rules_of(document)))
    return queue.stops


def test_a_setting_that_changes_no_rule_has_nothing_examined_again():
    document, queue = untidy(), ReviewQueue()
    before = followed(queue, document)
    with_term = Patch.of(document, [replace(document.settings, glossary=("Kala",))]).applied_to(document)
    assert before and all(old is new for old, new in zip(before, followed(queue, with_term), strict=True))


def test_an_update_that_is_broken_off_leaves_the_queue_as_it_was():
    queue, document = queue_of(talk()), untidy()
    before, step_count = queue.stops, len(list(ReviewQueue().update_in_steps(document, rules_of(document))))
    list(islice(queue.update_in_steps(document, rules_of(document)), step_count))
    assert queue.stops is before
    assert followed(queue, document) == queue_of(document).stops


def test_equal_breaches_come_in_the_talks_order_however_long_their_cues_are():
    breaches = [
        ReviewStop(StopReason.RULE, at, 0.4, 9000 * at, 7000 * at + 7000, "fr", at) for at in range(3)
    ]
    assert in_visiting_order(reversed(breaches)) == breaches


def test_a_translation_does_not_ask_again_about_a_word_that_has_a_stop():
    cue = recognised_cue("She is here.", 0, 7)
    cue = replace(cue, words=(replace(cue.words[0], confidence=0.5), *cue.words[1:]))
    flag = Flag.of(FlagKind.IF_MISHEARD, heard="She", other="He")
    rival = AlternativeTranslation("He is here.", "Il est ici.", 0.4)
    record = Translation("fr", 7, cue.text, "a model", (flag,), rivals=(rival,))
    word, translation = queue_of(Document.of(Settings(targets=("fr",)), [cue, record])).stops
    assert without_repeats([word, translation]) == [word]
    assert without_repeats([translation]) == [translation]  # as when the filter hides the spoken language
