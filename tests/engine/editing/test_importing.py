from editor_talk import recognised_cue, texts
from talkcue.document.ids import new_id
from talkcue.document.model import Cue
from talkcue.editing.importing import import_cues
from talkcue.editing.translation.status import is_stale, needs_translation
from talkcue.text.words import words_from
from typing_edits import retype


def sentences(document, language="en"):
    return [sentence.text for sentence in document.sentences(language).values()]


def test_an_imported_translation_is_a_persons_work_and_goes_stale_with_its_source(history):
    german = [Cue("de", 900, 3400, words_from("Guten Abend.", "de"))]
    history.edit("Import", lambda d: import_cues(d, "de", german))
    document = retype(history, "en", 0, "Good morning.")
    first, second, *_ = document.sentences("en")
    assert is_stale(document, "de", first)
    assert not needs_translation(document, "de", first)
    assert needs_translation(document, "de", second)


def test_importing_a_new_source_keeps_edited_translations_and_drops_the_models(history):
    retype(history, "fr", 0, "Salut.")
    source = [recognised_cue("Hello.", 1000, new_id())]
    history.edit("Import", lambda d: import_cues(d, "en", source))
    assert (texts(history.document), texts(history.document, "fr")) == (["Hello."], ["Salut."])
    assert sentences(history.document, "fr") == ["Salut."]
    assert history.document.sentences("fr").keys() == history.document.sentences("en").keys()
