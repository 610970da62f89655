import json
import socket
from contextlib import ExitStack, closing
from http.client import HTTPConnection

import pytest

from talkcue.document.model import Word
from talkcue.errors import TalkcueError
from talkcue.live.audience.feeds import choose_language
from talkcue.live.audience.journal import Journal
from talkcue.live.audience.page import LOOPBACK, PageServer, new_key
from talkcue.live.audience.screen import Screen
from talkcue.text.words import words_from
from waiting import PATIENCE_S, until


@pytest.fixture
def screen():
    screen = Screen()
    screen.clear(["en", "fr", "ar"])
    return screen


@pytest.fixture
def page(screen):
    with closing(PageServer(screen, new_key(), 0, heartbeat_s=0.1)) as page:
        yield page


def request(page, path, method="GET"):
    connection = HTTPConnection(*page.server_address, timeout=PATIENCE_S)
    connection.request(method, path)
    return connection.getresponse()


def next_event(stream):
    return json.loads((stream.readline() + stream.readline()).removeprefix(b"data: "))


def texts(event):
    return [sentence["text"].strip() for sentence in event["sentences"]]


def test_it_is_read_only_on_loopback_and_gives_captions_only_under_its_key(page):
    def status(path, method="GET"):
        with request(page, path, method) as response:
            return response.status

    assert page.server_address[0] == LOOPBACK and len(page.key) > 20
    assert status(f"/{page.key}/") == 200 and status(f"/{page.key}/", "POST") == 501
    for path in ("/", "/events", f"/{new_key()}/events", f"/{page.key}/../__init__.py"):
        assert status(path) == 404


def test_a_port_in_use_gets_one_sentence(page, screen):
    with pytest.raises(TalkcueError, match="already in use"):
        PageServer(screen, new_key(), page.server_address[1])


@pytest.mark.parametrize(
    ("preferred", "chosen"),
    [("de pt-PT en", "pt-BR"), ("zh-TW", "zh-Hant"), ("zh-CN", "zh"), ("translation", "pt-BR"), ("xx", None)],
)
def test_a_reader_gets_the_first_of_their_languages_that_is_on_offer(preferred, chosen):
    assert choose_language(tuple(preferred.split()), ("en", "pt-BR", "zh", "zh-Hant")) == chosen


def test_a_language_is_wanted_only_while_it_is_read(page, screen):
    with request(page, f"/{page.key}/events?show=ar"):
        until(lambda: screen.wanted_languages() == ["fr", "ar"])
    until(lambda: screen.wanted_languages() == ["fr"])


@pytest.mark.parametrize("query", ["revision=-1", "revision=" + "9" * 5000, "show=%00,,", "earlier=../a,%ff"])
def test_a_garbled_address_still_gets_the_talk(page, screen, query):
    screen.show("en", words_from("Hello.", "en"), [])
    with request(page, f"/{page.key}/events?{query}") as stream:
        assert texts(next_event(stream)) == ["Hello."]


def test_a_reader_who_takes_nothing_holds_up_nobody_and_is_dropped(page, screen):
    screen.show("en", [Word("X" * 1_000_000)], [])  # more than a connection buffers
    with socket.create_connection(page.server_address) as stalled:
        stalled.sendall(f"GET /{page.key}/events HTTP/1.0\r\n\r\n".encode())
        until(lambda: page.broadcaster.reader_count == 1)
        with request(page, f"/{page.key}/events?show=fr") as stream:
            screen.show("fr", words_from("Bonjour.", "fr"), [])
            until(lambda: texts(next_event(stream)) == ["Bonjour."])
        until(lambda: page.broadcaster.reader_count == 0)


def test_a_full_room_turns_readers_away(page, monkeypatch):
    monkeypatch.setattr("talkcue.live.audience.page.MOST_READERS", 1)
    with request(page, f"/{page.key}/events") as first:
        next_event(first)
        with request(page, f"/{page.key}/events") as second:
            assert second.status == 503


def test_after_a_restart_only_its_own_readers_get_the_talk_before(screen, home):
    screen.set_mask(["secret"])
    screen.show("en", words_from("A secret.", "en"), [])
    with closing(PageServer(screen, "key", 0)) as page, request(page, "/key/events") as stream:
        talk = next_event(stream)["talk"]
    [journal] = (home / "data" / "page").glob("*.jsonl")
    assert b"secret" not in journal.read_bytes()
    with journal.open("ab") as file:
        file.write(b'\n["en",[{"number":1,"te')  # as a crash leaves it

    with ExitStack() as stack:
        page = stack.enter_context(closing(PageServer(Screen(), "key", 0)))
        newcomer = stack.enter_context(request(page, "/key/events"))
        returning = stack.enter_context(request(page, f"/key/events?earlier={talk}"))
        assert (texts(next_event(newcomer)), texts(next_event(returning))) == ([], ["A ******."])


def test_clearing_the_screen_deletes_the_journal(page, screen, home):
    screen.show("en", words_from("Oops.", "en"), [])
    journal = home / "data" / "page" / f"{screen.talk}.jsonl"
    with request(page, f"/{page.key}/events"):
        until(journal.exists)
        screen.clear()
        until(lambda: not journal.exists())


def test_a_word_that_is_masked_later_leaves_the_journal(screen, tmp_path):
    screen.show("en", words_from("A secret.", "en"), [])
    journal = Journal(tmp_path, "address")
    journal.write(screen, has_reader=True)
    screen.set_mask(["secret"])
    journal.write(screen, has_reader=True)
    assert b"secret" not in (tmp_path / f"{screen.talk}.jsonl").read_bytes()
    assert [sentence.text for sentence in journal.read(screen.talk)["en"]] == [" A ******."]


def test_a_reader_is_owed_the_later_runs_at_their_own_address_unless_they_were_cleared(tmp_path):
    def run(address, *, has_reader=False, clears=False):
        screen = Screen()
        screen.clear(["en"])
        if clears:
            screen.clear()
        Journal(tmp_path, address).write(screen, has_reader=has_reader)
        return screen.talk

    def owed(known):
        return [talk.id for talk in Journal(tmp_path, "hall").talks_since([known])]

    run("hall")
    assert not list(tmp_path.iterdir())  # since nobody has read it
    run("hall", has_reader=True)
    read, other_room, missed = run("hall", has_reader=True), run("annex", has_reader=True), run("hall")
    assert owed(read) == [read, missed] and owed(other_room) == []
    cleared = run("hall", clears=True)
    assert owed(read) == [cleared]
    assert {path.stem for path in tmp_path.glob("*.jsonl")} == {cleared, other_room}


def test_a_low_limit_on_open_files_is_raised_for_a_full_room(screen):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (900, limits[1]))
    try:
        PageServer(screen, new_key(), 0).close()
        assert resource.getrlimit(resource.RLIMIT_NOFILE)[0] > 1000
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)
