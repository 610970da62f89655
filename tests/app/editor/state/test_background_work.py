import pytest

from editor_talk import Shouter, subtitles, texts
from talkcue.document.model import Document, Settings
from talkcue.editing.settings import add_language
from talkcue.errors import TalkcueError
from talkcue.job import Progress
from talkcue.translate.placement.project import translate_sentences
from talkcue_app.background.editor_tasks import detect_language, transcribe, translate
from talkcue_resources import sample_talk

LINES = ["Good evening.", "Thank you."]


def shout(job, document, language, sentences):
    return translate_sentences(document, language, sentences, Shouter(), job)


def refuse(job, *arguments):
    raise TalkcueError("It cannot be done.")


@pytest.fixture
def editor(editor):
    editor.process.answers[translate] = shout
    return editor


def test_an_edited_sentence_is_translated_again_once_the_typing_is_committed(editor):
    project = editor.open(subtitles(LINES))
    editor.wait_for_work()
    assert texts(project.document, "fr") == ["GOOD EVENING.", "THANK YOU."]
    project.selection.caret.select(0, 4)
    editor.type("Fine")
    editor.wait_for_work()
    assert len(editor.process.calls[translate]) == 1
    editor.loop.advance(1000)
    editor.wait_for_work()
    assert texts(project.document, "fr") == ["FINE EVENING.", "THANK YOU."]


def test_correcting_a_name_moves_no_translated_word_to_another_cue(editor):
    project = editor.open(
        subtitles(
            ["Kallakowskaja went home", "quickly yesterday evening."], template=True, source_unlocked=True
        )
    )
    editor.wait_for_work()
    project.selection.caret.select(0, len("Kallakowskaja"))
    editor.type("Al")
    editor.loop.advance(1000)
    editor.wait_for_work()
    assert texts(project.document, "fr") == ["AL WENT HOME", "QUICKLY YESTERDAY EVENING."]


def test_a_language_that_fails_is_halted_until_it_is_resumed(editor):
    editor.process.answers[translate] = refuse
    project = editor.open(subtitles(LINES))
    editor.wait_for_work()
    assert editor.messages.warning == "It cannot be done." and project.background.can_resume
    editor.process.answers[translate] = shout
    project.background.resume()
    editor.wait_for_work()
    assert texts(project.document, "fr") and not project.background.can_resume


def test_nothing_comes_of_work_that_was_cancelled(editor):
    editor.process.answers[translate] = lambda *call: editor.process.gate.wait() and shout(*call)
    project = editor.open(subtitles(LINES))
    editor.loop.advance()
    assert project.background.status().stage == "Translating into French"
    project.background.halt()
    editor.process.gate.set()
    editor.wait_for_work()
    assert not texts(project.document, "fr") and project.background.can_resume


def open_with_german_held(editor, progress):
    """Open a talk in German and French. German goes first, reports the progress, and waits at the gate."""

    def answer(job, document, language, sentences):
        if language == "de":
            job.on_progress(progress)
            editor.process.gate.wait()
        return shout(job, document, language, sentences)

    editor.process.answers[translate] = answer
    document = subtitles(LINES)
    return editor.open(add_language(document, "de").applied_to(document))


def test_languages_take_turns(editor):
    project = open_with_german_held(editor, Progress("Translating the speech"))
    editor.loop.run_until(lambda: project.background.status().stage == "Translating the speech")
    assert [language for _document, language, _sentences in editor.process.calls[translate]] == ["de"]


def test_a_language_whose_model_is_being_downloaded_holds_up_no_other(editor):
    project = open_with_german_held(editor, Progress("Downloading", is_unscheduled=True))
    editor.loop.run_until(lambda: texts(project.document, "fr"))
    assert not texts(project.document, "de")
    editor.process.gate.set()
    editor.wait_for_work()
    assert texts(project.document, "de") == texts(project.document, "fr")


def test_the_person_is_asked_for_a_language_that_cannot_be_detected(editor):
    editor.process.answers[detect_language] = refuse
    project = editor.open(Document.of(Settings("", media=str(sample_talk()))))
    editor.wait_for_work()
    assert editor.messages.offered_commands == ["speech.language"] and not editor.process.calls[transcribe]
    project.background.use_language("fr")
    assert project.document.settings.language == "fr" and not editor.messages.warning
    assert project.background.is_recognising


def test_a_download_resumes_what_failed_but_not_what_the_person_halted(editor):
    editor.process.answers[transcribe] = refuse
    project = editor.open(Document.of(Settings("en", media=str(sample_talk()))))
    editor.wait_for_work()
    project.background.resume_after_download()
    editor.wait_for_work()
    assert len(editor.process.calls[transcribe]) == 2

    project.background.halt_recognition()  # as importing the source's subtitles does
    project.background.resume_after_download()
    editor.wait_for_work()
    assert len(editor.process.calls[transcribe]) == 2 and project.background.can_resume


def test_a_download_resumes_a_translation_although_other_work_was_once_cancelled(editor):
    editor.process.answers[translate] = refuse
    project = editor.open(subtitles(LINES))
    project.background.halt()
    editor.wait_for_work()
    assert editor.messages.warning == "It cannot be done."
    editor.process.answers[translate] = shout
    project.background.resume_after_download()
    editor.wait_for_work()
    assert texts(project.document, "fr") == ["GOOD EVENING.", "THANK YOU."]
