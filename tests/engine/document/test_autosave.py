import random
import re
import subprocess
import sys
import time
from contextlib import closing, suppress
from dataclasses import replace
from itertools import pairwise

import pytest

from talkcue.document import autosave
from talkcue.document.autosave import Autosave, recoverable
from talkcue.document.model import Cue, Document, Recognised, Settings, Word
from talkcue.document.patch import Patch
from talkcue.document.storage import load
from talkcue.errors import TalkcueError

# Revision N has N in its last cue, and as its `until_ms`.
EDITOR = """
import itertools, sys, time
from pathlib import Path
from talkcue.document.autosave import Autosave
from talkcue.document.model import Cue, Document, Recognised, Settings, Word
from talkcue.document.patch import Patch
from talkcue.document.storage import save

project = Path(sys.argv[1]) if sys.argv[1] else None
document = Document.of(Settings(), [Cue("en", 0, 1, (Word("word"),) * 10) for _ in range(300)])
autosave = Autosave()
for n in itertools.count(1):
    put = [Cue("en", n, n + 1, (Word(str(n)),)), Recognised(until_ms=n)]
    document = Patch.of(document, put).applied_to(document)
    autosave.changed(document, project)
    if project and (n < 20 or n % 150 < 20):
        save(document, project)
        autosave.clear()
    time.sleep(0.01)
"""


@pytest.fixture
def quick(monkeypatch):
    monkeypatch.setattr(autosave, "INTERVAL_S", 0.005)


def wait_for(condition):
    deadline = time.monotonic() + 300  # only so that a fault does not hang the run
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def journal_size(home):
    return sum(path.stat().st_size for path in home.rglob("[!.]*.journal"))


def revisions(count):
    chance, document = random.Random(1), Document.of(Settings(media="/talks/bears.mp4"))
    for n in range(count):
        put = [Cue("en", n, n + 1, (Word(f"new\n{n}"),)), Recognised(until_ms=n)]
        old = list(document.cues("en"))
        chance.shuffle(old)
        put += [replace(cue, end_ms=cue.end_ms + 1) for cue in old[:1]]
        document = Patch.of(document, put, old[2:3]).applied_to(document)
        yield document


def finished_line_count(journal):
    return journal.read_bytes().count(b"\n") if journal.exists() else 0


def write_journal(documents):
    """Leave a journal with a line for each document, after its header."""
    with closing(Autosave()) as saver:
        for line_count, document in enumerate(documents, 2):
            saver.changed(document, None)
            wait_for(lambda count=line_count: finished_line_count(saver.journal) == count)


def recovered():
    (recovery,) = recoverable()
    document = recovery.read()
    with closing(Autosave()) as saver:
        saver.adopt(recovery, document)
    return document


def revision_on_disk(*files):
    """Return the latest revision of EDITOR that any of the files has in a finished line."""
    found = [0]
    for file in files:
        with suppress(OSError):
            finished_lines = file.read_bytes().rpartition(b"\n")[0]
            found += map(int, re.findall(rb'"until_ms":(\d+)', finished_lines))
    return max(found)


# EDITOR saves revisions 1 to 19 and 150 to 169, so the kills fall both among saves and between them.
@pytest.mark.slow
@pytest.mark.parametrize(("saves", "kill_after"), [(False, 150), (True, 2), (True, 30), (True, 152)])
def test_a_kill_while_editing_and_saving_loses_only_what_came_since_the_last_write(
    home, tmp_path, saves, kill_after
):
    assert autosave.INTERVAL_S <= 1
    project = tmp_path / "talk.talkcue"
    with subprocess.Popen([sys.executable, "-c", EDITOR, project if saves else ""]) as editor:
        try:
            wait_for(lambda: revision_on_disk(project, *home.rglob("[!.]*.journal")) >= kill_after)
            assert not recoverable()
            written = revision_on_disk(project, *home.rglob("[!.]*.journal"))
        finally:
            editor.kill()
    found = [load(project)] if saves else []
    if recoverable():
        assert recoverable()[0].project == (project if saves else None)
        found.append(recovered())
    document = max(found, key=lambda document: document.recognised.until_ms)
    last = document.recognised.until_ms
    assert [cue.text for cue in document.cues("en")[300:]] == [str(n) for n in range(1, last + 1)]
    assert last >= max(written, kill_after)


def test_a_journal_cut_anywhere_gives_a_state_that_existed(home, quick):
    documents = list(revisions(8))
    write_journal(documents)
    whole = recoverable()[0].journal.read_bytes()
    first = sum(map(len, whole.splitlines(keepends=True)[:2]))  # these two lines arrive together
    for size in [*random.Random(2).sample(range(first, len(whole)), 25), len(whole)]:
        recoverable()[0].journal.write_bytes(whole[:size])
        assert recovered() == documents[whole[:size].count(b"\n") - 2]


@pytest.mark.slow
def test_the_journal_does_not_grow_without_end(home, quick, monkeypatch):
    monkeypatch.setattr(autosave, "_SLACK_BYTES", 2000)
    documents, sizes = list(revisions(60)), []
    with closing(Autosave()) as saver:
        for number, document in enumerate(documents):
            saver.changed(document, None)
            wait_for(lambda number=number: revision_on_disk(saver.journal) == number)
            sizes.append(journal_size(home))
    # Without being written afresh, it would hold every change.
    growth = sum(max(after - before, 0) for before, after in pairwise(sizes))
    assert max(sizes) - sizes[0] < growth / 3
    assert recovered() == documents[-1]


def test_two_windows_leave_each_others_work_alone(home, quick):
    first, second = revisions(2)
    with closing(Autosave()) as one, closing(Autosave()) as other:
        one.changed(first, None)
        wait_for(lambda: journal_size(home))
        assert not recoverable()
        one.close()
        (recovery,) = recoverable()
        assert recovery.title == "bears"
        assert recovery.read() == first and recoverable()
        other.adopt(recovery, first)
        assert not recoverable()
        recovery.discard()
        with closing(Autosave()) as third, pytest.raises(TalkcueError, match="already recovered"):
            third.adopt(recovery, first)
        with pytest.raises(TalkcueError, match="already recovered"):
            recovery.read()
        other.changed(second, None)
    assert recovered() == second


def test_saved_or_discarded_work_leaves_nothing(home, quick):
    write_journal(revisions(1))
    recoverable()[0].discard()
    with closing(Autosave()) as saver:
        saver.changed(next(revisions(1)), None)
        wait_for(lambda: journal_size(home))
        saver.clear()
    assert not any(path.is_file() for path in home.rglob("*"))


def test_a_failure_is_told_once_and_autosave_carries_on(home, quick, monkeypatch):
    (home / "data").write_text("a file where the folder should be")
    errors, attempts, document = [], [], next(revisions(1))
    make_private = autosave.make_private
    monkeypatch.setattr(autosave, "make_private", lambda path: attempts.append(path) or make_private(path))
    with closing(Autosave(errors.append)) as saver:
        saver.changed(document, None)
        wait_for(lambda: len(attempts) >= 3)
        (home / "data").unlink()
    assert len(errors) == 1 and errors[0].startswith("Autosave cannot write to")
    assert recovered() == document


def test_a_project_whose_language_is_not_yet_known_is_recovered(home, quick):
    document = Document.of(Settings(""), [Cue("", 0, 900, (Word("Hello"),))])
    write_journal([document])
    assert recovered() == document


def test_a_fault_is_told_once_and_autosave_goes_on(home, quick):
    told = []
    with closing(Autosave(told.append)) as saver:
        saver.changed(Document.of(Settings(), [Cue("en", 0, 900, (Word(object()),))]), None)
        wait_for(lambda: told)
        saver.changed(Document.of(Settings()), None)
        wait_for(lambda: journal_size(home))
    assert len(told) == 1 and "save your work now" in told[0]
