import io

import docx

from other_readers import ITALIC, entry, subtitles_of
from talkcue.document.markup import Style
from talkcue.document.model import Cue, Document, Settings
from talkcue.files.office import paragraphs
from talkcue.subtitles.export import render, render_subtitle_file
from talkcue.text.words import words_from


def test_cues_run_on_until_a_pause_or_another_speaker(tmp_path):
    subtitles = subtitles_of(
        entry(1000, 2000, "It was ", ("so", ITALIC), " good\n<b> &"),
        entry(9000, 10_000, "so cheap."),
        entry(65_000, 66_000, ("Why?", Style(voice="Ann")), "\n", ("Привет.", Style(voice="Bob"))),
        language="en",
    )
    (tmp_path / "a.docx").write_bytes(render_subtitle_file(subtitles, "docx"))
    expected = [
        "00:00:01",
        "It was so good <b> & so cheap.",
        "00:01:05  Ann",
        "Why?",
        "00:01:05  Bob",
        "Привет.",
    ]
    assert list(filter(None, paragraphs(tmp_path / "a.docx"))) == expected
    file = docx.Document(tmp_path / "a.docx")
    assert [run.text for run in file.paragraphs[1].runs if run.italic] == ["so"]


def test_a_bilingual_transcript_has_each_paragraph_twice_and_in_its_direction():
    cues = [
        Cue(language, 1000 * at, 1000 * at + 900, words_from(text, language, sentence=at))
        for language, texts in {"en": ["Hello.", "Thanks."], "he": ["שלום.", "תודה."]}.items()
        for at, text in enumerate(texts, 1)
    ]
    content = render(Document.of(Settings("en", ("he",)), cues), "he", "docx", second_language="en")
    _time, hebrew, english = docx.Document(io.BytesIO(content)).paragraphs
    assert (hebrew.text, english.text) == ("שלום. תודה.", "Hello. Thanks.")
    assert hebrew.runs[0].font.rtl and not english.runs[0].font.rtl


def test_right_to_left_italics_are_those_that_word_shows():
    content = render_subtitle_file(subtitles_of(entry(0, 1000, ("שלום", ITALIC)), language="he"), "docx")
    assert docx.Document(io.BytesIO(content)).paragraphs[1].runs[0].font.cs_italic
