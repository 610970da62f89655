import random
from pathlib import Path

import pytest

from talkcue.document.model import Cue, Document, Settings, Word
from talkcue.errors import TalkcueError


def test_the_changes_between_any_two_revisions_make_one_of_the_other():
    line = [Document.of(Settings())]
    for n in range(250):
        cue_id = 2 + n % 50
        line.append(line[-1].updated({cue_id: Cue("en", n, n + 1, id=cue_id) if n % 3 else None}))
    branch = line[240].updated({10: None, 99: Cue("fr", 0, 1, id=99)})
    some = [*line[::31], *line[-3:], line[240], branch, Document(dict(branch.items))]
    for old in some:
        for new in some:
            changes = new.changes_since(old)
            assert old.updated(changes) == new
            assert all(old.items.get(i) is not item for i, item in changes.items())


def test_sentences_stay_in_order_as_cues_move_come_and_go():
    draw, document = random.Random(0), Document.of(Settings("en"))
    for _step in range(500):
        changes = {}
        for cue_id in draw.sample(range(2, 14), draw.randint(1, 3)):
            start_ms = 100 * cue_id + draw.randrange(-150, 150)
            words = (Word("One", sentence=cue_id + draw.randrange(2)),)
            changes[cue_id] = Cue("en", start_ms, 2000, words, id=cue_id) if draw.random() < 0.9 else None
        document = document.updated(changes)
        assert list(document.sentences("en")) == list(Document(dict(document.items)).sentences("en"))


def test_another_thread_may_derive_sentences_while_a_document_is_updated(monkeypatch):
    cue = Cue("en", 0, 900, (Word("One", sentence=7),))
    document = Document.of(Settings("en"), [cue])
    document.cues("en")

    def index_and_derive(self, cue):  # as another thread might, in the middle of the update
        self.sentences("en")
        return 0

    monkeypatch.setattr(Document, "index", index_and_derive)
    assert not document.updated({cue.id: None}).sentences("en")


def test_a_project_without_a_recording_has_no_path_to_one():
    assert (
        Settings(media="talk.mp4").require_media()
        == Settings(media="talk.mp4").media_path
        == Path("talk.mp4")
    )
    assert Settings().media_path is None
    with pytest.raises(TalkcueError, match="no recording"):
        Settings().require_media()
