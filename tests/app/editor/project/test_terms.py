"""The glossary, the context and their suggestions. With no recording, the text decides."""

from dataclasses import replace

import pytest
from PySide6.QtWidgets import QApplication

from documents import write_pdf
from editor_talk import recognised_cue, talk, texts
from talkcue.document.ids import new_id
from talkcue.document.model import Document, Recognised, Settings
from talkcue.document.storage import save
from talkcue.document.terms import Rendering, SoundsLike
from talkcue.editing.translation.status import needs_translation
from talkcue.editing.words import mark_reviewed, retype
from talkcue.glossary.model import Glossary
from talkcue.glossary.writing import write_glossary
from talkcue.job import Job
from talkcue.recognition.terms.context_files import read_context

LINES = [
    "We sail the Voltava.",
    "The Voltava is wide.",
    "Yes, the Vultava.",
    "A checked Voltava.",
    "Ask Nuwin.",
]


def open_talk(person, **settings):
    cues = [recognised_cue(line, 3000 * at, new_id()) for at, line in enumerate(LINES)]
    document = Document.of(Settings(**settings), [*cues, Recognised(60_000, True, "a model")])
    person.open(mark_reviewed(document, cues[3:4]).applied_to(document))


def write(person, at, text):
    person.selection.edit("Type", lambda document: retype(document, document.cues("en")[at], text))


def suggested(person):
    person.until(lambda: not person.project.terms.busy, 120)
    return [each.text for each in person.project.terms.suggestions]


@pytest.mark.slow
def test_context_text_goes_into_the_project_only_when_the_box_is_ticked(person, tmp_path):
    (slides := tmp_path / "slides.txt").write_text("The merger is secret.")
    document, project = talk(), tmp_path / "talk.talkcue"
    settings = replace(document.settings, context=read_context([slides], "en", Job()))
    person.open(document.updated({settings.id: settings}))
    assert b"merger" not in project.read_bytes()

    def tick(dialog):
        assert "4 words" in dialog.list.item(0).text() and not dialog.embed.isChecked()
        dialog.embed.click()
        person.press("Return")

    person.run("Context files", tick)
    save(person.document, project)
    assert b"merger" in project.read_bytes()


@pytest.mark.slow
def test_a_correction_spreads_as_suggestions(person):
    open_talk(person)
    write(person, 0, "We sail the Vlt.")
    write(person, 0, "We sail the Vltava.")
    assert suggested(person) == ["Vltava", "Vltava."]
    assert person.bench.offer_bar.isVisible() and texts(person.document)[1:] == LINES[1:]
    person.press("Ctrl+Z", "Ctrl+Z")
    assert not suggested(person)
    person.until(person.bench.offer_bar.isHidden)
    person.press("Ctrl+Y", "Ctrl+Y")
    assert len(suggested(person)) == 2

    person.press("Ctrl+Shift+U")
    assert person.bench.names_panel.places.topLevelItem(0).text(1) == "The [Voltava] is wide."
    person.press("Tab", "Down", "Space", "Return")
    assert texts(person.document)[1:] == ["The Vltava is wide.", *LINES[2:]]
    assert person.document.settings.glossary == ("Vltava",) and not suggested(person)
    person.press("Ctrl+Z")
    assert texts(person.document)[1:] == LINES[1:] and not person.document.settings.glossary

    person.run("Glossary", lambda dialog: (person.type("Vltava"), person.press("Return", "Return")))
    assert suggested(person) == ["Vltava"]
    write(person, 1, "The water is wide.")
    assert not suggested(person)


@pytest.mark.slow
def test_the_glossary_is_edited_searched_for_and_shared(person, tmp_path):
    open_talk(person, targets=("am",))

    def fill_in(dialog):
        person.type("Nguyen")
        person.press("Tab")
        person.type("new win")
        person.press("Return", "Right", "Space", "Down", "Home")
        QApplication.clipboard().setText("river\nmistake\n")
        person.press("Ctrl+V", "Up", "Del", "Up", "End", "Left")
        person.type("wenz")
        person.press("Return")
        write_glossary(dialog.glossary(), tmp_path / "g.csv")
        person.press("Return")

    person.run("Glossary", fill_in)
    renderings = (Rendering("Nguyen", "Nguyen"), Rendering("river", "wenz", "am"))
    expected = Glossary(("Nguyen", "river"), (SoundsLike("Nguyen", "new win"),), renderings)
    assert Glossary.of(person.document.settings) == expected
    assert suggested(person) == ["Nguyen."]
    person.press("Ctrl+Z")
    person.in_dialogs(lambda: person.window.files.drop([tmp_path / "g.csv"]), person.entering())
    assert Glossary.of(person.document.settings) == expected


@pytest.mark.slow
def test_context_is_dropped_and_quality_switched(person, tmp_path):
    slides = write_pdf(tmp_path / "slides.pdf", ["The river Vltava."])
    person.window.files.drop([slides])
    assert "Open the recording first" in person.warning
    open_talk(person)
    before = person.document.settings

    def confirm(dialog):
        assert "gone.docx" in dialog.problem.text() and "3 words" in dialog.list.item(0).text()
        person.press("Return")

    person.in_dialogs(lambda: person.window.files.drop([slides, tmp_path / "gone.docx"]), confirm)
    person.run("Best quality")
    context = person.document.settings.context
    assert [each.text for each in context] == ["The river Vltava."]
    assert person.document.settings == replace(before, context=context, quality="best")


@pytest.mark.slow
def test_a_terms_new_translation_makes_its_untouched_sentences_due_again(person, tmp_path):
    document = talk("lo")
    person.open(retype(document, document.cues("lo")[0], "Salut.").applied_to(document))
    (tmp_path / "g.csv").write_text("evening,veillée\nriver,fleuve\nAnna\n", encoding="utf-8")

    def due():
        return [needs_translation(person.document, "lo", i) for i in person.document.sentences("en")]

    person.in_dialogs(lambda: person.window.files.drop([tmp_path / "g.csv"]), person.entering())
    assert due() == [False, True, False, False]
    person.press("Ctrl+Z")
    assert not any(due())
