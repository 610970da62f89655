"""Projects that hold a person's translation, and what the checks find in them."""

from editor_talk import subtitle_cues
from talkcue.document.model import Document, Recognised, Settings
from talkcue.editing.importing import import_cues
from talkcue.job import Job
from talkcue.translate.proofreader import Proofreader


def imported(source_lines, lines, language="de", source="en", **settings):
    """Return a project with both files' cues at the same times. An empty line is a cue that was deleted."""
    items = [Recognised(finished=True), *subtitle_cues(source_lines, source)]
    document = Document.of(Settings(source, **settings), items)
    cues = [cue for cue in subtitle_cues(lines, language) if cue.words]
    return import_cues(document, language, cues).applied_to(document)


def flags_in(document, encoder=None):
    [language] = document.settings.targets
    return [
        flag for _passage, flags in Proofreader(language, encoder).findings(document, Job()) for flag in flags
    ]


def marked(document, flag):
    """Return the texts of the words that the flag marks."""
    words = {
        word.id: word for each in document.languages for cue in document.cues(each) for word in cue.words
    }
    return " ".join(words[word].text for word in flag.words)


def found(source_text, text, language="de", source="en", encoder=None):
    """Return the kind and the marked words of each flag on a translated cue, or several parted by "|"."""
    document = imported(source_text.split("|"), text.split("|"), language, source)
    return [(str(flag.kind), marked(document, flag)) for flag in flags_in(document, encoder)]


def checked(document, encoder=None):
    """Return the document as it is once the checks have run."""
    for language in document.settings.targets:
        document = Proofreader(language, encoder).flag(document, Job()).applied_to(document)
    return document
