import multiprocessing
import queue
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from unittest.mock import Mock

import pytest

import remote_functions as remote
from talkcue.document.model import Cue, Document, Settings, Word
from talkcue.errors import Cancelled, TalkcueError
from talkcue.job import Job, Progress
from talkcue_app.background.child import Child
from talkcue_app.background.host_process import HostProcess
from talkcue_app.background.scheduler import Priority
from talkcue_app.background.worker import Interrupted
from waiting import PATIENCE_S

pytestmark = pytest.mark.slow


@pytest.fixture
def process(home):
    process = HostProcess(remote.Host, niceness=0)
    yield process
    process.close()


class Running:
    """A call on a thread of its own. Its notices and results can be waited for, one by one."""

    def __init__(self, pool, work):
        self._reports = queue.SimpleQueue()
        self.job = Job(on_notice=self._reports.put)
        self._ended = pool.submit(lambda: [self._reports.put(result) for result in work(self.job)])

    def next(self):
        return self._reports.get(timeout=PATIENCE_S)

    def end(self):
        self._ended.result(PATIENCE_S)


@pytest.fixture
def start(process):
    calls = []

    def start(priority, function, *arguments):
        calls.append(Running(pool, process.work(priority, function, *arguments)))
        return calls[-1]

    with ThreadPoolExecutor(4) as pool:
        yield start
        for call in calls:
            call.job.cancel()


def child_with(pid):
    return next((child for child in multiprocessing.active_children() if child.pid == pid), None)


def test_results_progress_notices_and_errors_come_back_as_plain_types(process):
    reports = []
    work = process.work(Priority.PROJECT, remote.talkative, word="hello")
    assert list(work(Job(reports.append, reports.append))) == [1, 2]
    assert reports == [Progress("Counting", 0.5), "hello"]
    with pytest.raises(TalkcueError, match="That will not do") as refusal:
        process.call(Job(), remote.fail, False)
    assert refusal.type is TalkcueError
    with pytest.raises(RuntimeError, match="KeyError: 'oops'"):
        process.call(Job(), remote.fail, True)
    with pytest.raises(RuntimeError, match="SystemExit"):
        process.call(Job(), remote.exit_thread)


def test_a_models_notice_comes_once_for_each_job_however_many_calls_it_makes(process):
    editors_notices, batchs_notices = [], []
    editor, batch = Job(on_notice=editors_notices.append), Job(on_notice=batchs_notices.append)
    for job in (editor, batch, editor):
        process.call(job, remote.notice_once, "A weaker model.")
    assert editors_notices == batchs_notices == ["A weaker model."]


def test_each_call_sees_its_own_revision_of_the_document(process):
    cues = [Cue("en", 1000 * i, 1000 * i + 900, (Word(str(i)),)) for i in range(250)]
    whole = Document.of(Settings("en"), cues)
    shorter = whole.updated({cues[0].id: None})
    another = Document.of(Settings("en"), cues[7:8])
    for document in (whole, shorter, whole, whole, another):
        assert process.call(Job(), remote.cue_texts, document) == [cue.text for cue in document.cues("en")]


def test_the_batch_gives_way_to_the_editor_and_then_goes_on(process, start):
    batch = start(Priority.BATCH, remote.step_until, "end")
    assert batch.next() == "started"
    editor = start(Priority.PROJECT, remote.steps_taken_during_my_work)
    assert editor.next() <= 1  # it may have checked its job just before
    editor.end()
    assert start(Priority.BATCH, remote.once, "resumed").next() == "resumed"
    process.call(Job(), remote.signal, "end")
    batch.end()


def test_cancelling_the_editors_work_lets_the_batch_go_on(start):
    editor = start(Priority.PROJECT, remote.compute_until, "never")
    editor.next()
    batch = start(Priority.BATCH, remote.once, "done")
    editor.job.cancel()
    with pytest.raises(Cancelled):
        editor.end()
    assert batch.next() == "done"


def test_a_download_holds_up_only_the_calls_that_want_the_same_model(process, start):
    process.call(Job(), remote.signal, "at once")
    german = start(Priority.INTERACTIVE, remote.use_model, "de", "downloaded")
    assert [german.next(), german.next()] == ["asking", "downloading"]
    german_too = start(Priority.PROJECT, remote.use_model, "de", "downloaded")
    assert german_too.next() == "asking"
    french = start(Priority.BATCH, remote.use_model, "fr", "at once")
    assert [french.next(), french.next(), french.next()] == ["asking", "downloading", "model fr"]
    process.call(Job(), remote.signal, "downloaded")
    assert german.next() == german_too.next() == "model de"
    assert process.call(Job(), remote.loads) == ["de", "fr"]


def test_a_batch_that_is_loading_a_model_finishes_that_for_the_editor(process, start):
    batch = start(Priority.BATCH, remote.use_model, "de", "downloaded")
    assert [batch.next(), batch.next()] == ["asking", "downloading"]
    editor = start(Priority.INTERACTIVE, remote.use_model, "de", "never")
    assert editor.next() == "asking"
    process.call(Job(), remote.signal, "downloaded")
    assert editor.next() == batch.next() == "model de"


def test_the_process_ends_after_its_last_user_and_its_last_call(process, start):
    process.retain("project")
    process.retain("batch")
    batch = start(Priority.BATCH, remote.compute_until, "end")
    pid = batch.next()
    process.release("project")
    assert process.call(Job(), remote.pid) == pid
    process.release("batch")
    assert child_with(pid)
    batch.job.cancel()
    with pytest.raises(Cancelled):
        batch.end()
    assert not child_with(pid)


def test_a_late_release_keeps_the_process_and_spares_a_user_that_has_come_back(process, monkeypatch):
    timeouts = []

    def timer(delay_s, function, arguments):
        timeouts.append(partial(function, *arguments))
        return Mock()

    monkeypatch.setattr(threading, "Timer", timer)
    process.retain("batch")
    pid = process.call(Job(), remote.pid)
    process.release_later("batch", 5)
    process.retain("batch")
    timeouts.pop()()
    process.release_later("batch", 5)
    assert child_with(pid)
    timeouts.pop()()
    assert not child_with(pid)


def test_a_process_that_is_slow_to_end_holds_up_no_other_user(process, monkeypatch):
    is_ending, may_end = threading.Event(), threading.Event()

    def terminate_slowly(child, terminate=Child.terminate):
        is_ending.set()
        may_end.wait()
        terminate(child)

    monkeypatch.setattr(Child, "terminate", terminate_slowly)
    process.retain("batch")
    pid = process.call(Job(), remote.pid)
    with ThreadPoolExecutor(2) as pool:
        try:
            pool.submit(process.release, "batch")  # as the timer of `release_later` does
            assert is_ending.wait(PATIENCE_S)
            pool.submit(process.retain, "project").result(PATIENCE_S)
            new_pid = process.call(Job(), remote.pid)
        finally:
            may_end.set()
    assert not child_with(pid) and child_with(new_pid)


def test_a_cancelled_call_does_not_start_a_process(process):
    job, before = Job(), set(multiprocessing.active_children())
    job.cancel()
    with pytest.raises(Cancelled):
        process.call(job, remote.pid)
    assert set(multiprocessing.active_children()) <= before


def test_a_crash_is_one_sentence_and_the_next_call_starts_afresh(process):
    first = process.call(Job(), remote.pid)
    with pytest.raises(TalkcueError, match="stopped unexpectedly"):
        process.call(Job(), remote.crash)
    assert process.call(Job(), remote.pid) != first


def test_a_process_that_the_system_terminates_fails_its_calls_rather_than_cancel_them(start):
    batch = start(Priority.BATCH, remote.compute_until, "never")
    child_with(batch.next()).terminate()
    with pytest.raises(TalkcueError, match="stopped unexpectedly"):
        batch.end()


def test_the_editors_crash_does_not_fail_the_batch(process, start, tmp_path):
    batch = start(Priority.BATCH, remote.outlive_a_crash, tmp_path / "tried")
    assert batch.next() == "running"
    with pytest.raises(TalkcueError, match="stopped unexpectedly"):
        process.call(Job(), remote.crash)
    assert batch.next() == "second try"


def test_the_batchs_crash_does_not_fail_the_editor(process, start, tmp_path):
    batch = start(Priority.BATCH, remote.compute_until, "never")
    pid = batch.next()
    single = start(Priority.PROJECT, remote.outlive_a_crash, tmp_path / "tried")
    stream = start(Priority.PROJECT, remote.compute_until, "never")
    assert single.next() == "running" and stream.next() == pid
    child_with(pid).kill()
    assert single.next() == "second try"
    with pytest.raises(Interrupted):
        stream.end()


def test_a_batch_that_crashes_alone_fails(process, start, tmp_path):
    pid = process.call(Job(), remote.pid)
    batch = start(Priority.BATCH, remote.outlive_a_crash, tmp_path / "tried")
    assert batch.next() == "running"
    child_with(pid).kill()
    with pytest.raises(TalkcueError, match="stopped unexpectedly"):
        batch.end()
