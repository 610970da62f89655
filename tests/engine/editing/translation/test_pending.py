from dataclasses import replace

from editor_talk import Shouter, talk
from talkcue.document.ids import SETTINGS_ID
from talkcue.editing.settings import add_language
from talkcue.editing.translation.pending import PendingTranslations
from talkcue.editing.words import retype
from talkcue.job import Job
from talkcue.translate.placement.project import translate_sentences


def test_edited_sentences_go_first_and_languages_advance_together():
    document, pending, asked = talk(None), PendingTranslations(), []
    for language in ("fr", "de"):
        document = add_language(document, language).applied_to(document)
    ids = list(document.sentences("en"))
    while wanted := pending.next_batch(document, ("fr", "de"), 2):
        asked.append((wanted[0], [ids.index(i) for i in wanted[1]], pending.left))
        document = translate_sentences(document, *wanted, Shouter(), Job()).applied_to(document)
        if len(asked) == 2:
            document = retype(document, document.cues("en")[0], "Good morning.").applied_to(document)
    assert asked == [
        ("de", [0, 1], 8),
        ("fr", [0, 1], 6),
        ("de", [0], 6),
        ("fr", [0], 5),
        ("de", [2, 3], 4),
        ("fr", [2, 3], 2),
    ]


def test_a_sentence_that_the_model_left_out_is_not_asked_for_again_until_it_changes():
    document, pending = talk(None), PendingTranslations()
    document = document.updated({SETTINGS_ID: replace(document.settings, targets=("fr",))})
    language, batch = pending.next_batch(document, ["fr"], 8)
    pending.mark_tried(document, document, language, batch)
    assert pending.next_batch(document, ["fr"], 8) is None and pending.left == 0
    document = retype(document, document.cues("en")[0], "Good morning.").applied_to(document)
    assert pending.next_batch(document, ["fr"], 8) == ("fr", batch[:1])


def test_a_language_that_comes_back_catches_up_with_the_edits_made_without_it():
    def with_targets(document, *targets):
        return document.updated({SETTINGS_ID: replace(document.settings, targets=targets)})

    document, pending = with_targets(talk(None), "fr"), PendingTranslations()
    language, sentences = pending.next_batch(document, ["fr"], 8)
    document = translate_sentences(document, language, sentences, Shouter(), Job()).applied_to(document)
    assert pending.next_batch(document, ["fr"], 8) is None
    document = with_targets(document)
    document = retype(document, document.cues("en")[0], "Good morning.").applied_to(document)
    assert pending.next_batch(document, [], 8) is None
    assert pending.next_batch(with_targets(document, "fr"), ["fr"], 8) == ("fr", sentences[:1])
