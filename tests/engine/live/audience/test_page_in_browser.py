"""The caption page as readers and OBS get it. All the tests share one Chromium."""

from contextlib import ExitStack, closing
from functools import partial

import pytest

from browser import running_browser
from relay import Relay
from talkcue.document.model import Word
from talkcue.live.audience.page import PageServer, new_key
from talkcue.live.audience.screen import Screen
from talkcue.text.words import words_from
from waiting import until

pytestmark = pytest.mark.slow

LANGUAGES = ["en", "fr", "ar", "zh-Hant"]
PHONE = (360, 640)
MARKUP = "<img/src=x/onerror=document.title='hit'> </script> &amp;"
PARAGRAPHS = "[...document.querySelectorAll('main p')].map((p) => p.innerText.trim()).filter(Boolean)"
LINES = """(() => {
  const lines = {};
  for (const span of document.querySelectorAll("section span")) {
    const top = Math.round([...span.getClientRects()].pop().top);
    lines[top] = (lines[top] || "") + span.textContent;
  }
  return Object.values(lines).map((line) => line.trim());
})()"""
IS_LAST_LINE_IN_VIEW = """(() => {
  const view = document.querySelector("main").getBoundingClientRect();
  const last = [...document.querySelector(".tentative").getClientRects()].pop();
  return last.top >= view.top && last.bottom <= Math.min(view.bottom, innerHeight);
})()"""


class Room:
    """A talk, its page, and a phone that reads it through a network of its own."""

    def __init__(self, browser, stack):
        self.browser, self._stack, self.key = browser, stack, new_key()
        self.relay = stack.enter_context(closing(Relay(None)))
        self.start_talkcue()
        self.address = f"http://127.0.0.1:{self.relay.server_address[1]}/{self.key}/"

    def start_talkcue(self):
        self.screen = Screen(clock=lambda: 0)  # so that no word outstays the hold time
        self.page = self._stack.enter_context(closing(PageServer(self.screen, self.key, 0, heartbeat_s=0.2)))
        self.relay.target = self.page.server_address
        self.screen.clear(LANGUAGES)
        self.screen.set_state("live")

    def open(self, query="", size=PHONE, **visitor):
        self.browser.new_visitor(self.address, **visitor)
        self.browser.open(self.address + query, *size)

    def say(self, text, tentative="", language="en"):
        words = words_from(text, language)
        self.screen.show(language, words, words_from(tentative, language))
        return words

    def expect(self, script, value):
        try:
            until(lambda: self.browser.value(script) == value)
        except AssertionError:
            assert self.browser.value(script) == value

    def expect_text(self, *paragraphs):
        self.expect(PARAGRAPHS, list(paragraphs))

    def expect_status(self, text):
        self.expect("document.getElementById('status')?.textContent", text)

    def style(self, selector, name):
        return self.browser.value(f"getComputedStyle(document.querySelector({selector!r})).{name}")


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with running_browser(tmp_path_factory.mktemp("chromium")) as browser:
        yield browser


@pytest.fixture
def room(browser):
    with ExitStack() as stack:
        yield Room(browser, stack)
        browser.call("Page.navigate", url="about:blank")


def test_one_tap_chooses_a_language_which_is_remembered_and_wanted(room, browser):
    room.say("Hello.")
    room.say("Bonjour.", language="fr")
    room.say("مرحبا بكم.", language="ar")
    room.say("大家好。", "今天", language="zh-Hant")
    room.open(language="fr-CA")
    room.expect_text("Bonjour.")
    names = browser.value("[...document.querySelectorAll('nav button')].map((each) => each.textContent)")
    assert names[:3] == ["English", "Français", "العربية"] and "繁體" in names[3]
    assert browser.value("[...document.querySelectorAll('nav button')].every((b) => b.offsetHeight >= 44)")

    browser.tap("button[lang=ar]")
    room.expect_text("مرحبا بكم.")
    assert room.style("main p", "direction") == "rtl"
    until(lambda: room.screen.wanted_languages() == ["fr", "ar"])
    browser.tap("button[lang=zh-Hant]")
    room.expect_text("大家好。", "今天")
    browser.reload()
    room.expect_text("大家好。", "今天")
    until(lambda: room.screen.wanted_languages() == ["fr", "zh-Hant"])

    browser.open(room.address.rstrip("/") + "?show=en", *PHONE)
    room.expect_text("Hello.")


def test_corrections_messages_speakers_and_masks_show_as_text(room, browser):
    room.screen.set_mask(["Congo Basin"])
    first = room.say(f"I am Jon. {MARKUP} Yes.")
    room.open()
    room.expect_text("I am Jon.", f"{MARKUP} Yes.")
    room.screen.revise("en", [first[2].id], [Word("<b>Jóhann</b>.")])
    answer = room.say("Why not the Congo", "base")
    room.screen.start_line("en", answer[1].id)
    room.screen.announce(f"Back at 14:00 {MARKUP}")
    said = ["I am <b>Jóhann</b>.", f"{MARKUP} Yes."]
    room.expect_text(*said, "Why\nnot the", f"Back at 14:00 {MARKUP}")
    room.say("Basin?")
    room.expect_text(*said, "Why\nnot the *****", f"Back at 14:00 {MARKUP}", "*****?")
    assert browser.value("[document.title, document.querySelector('img, b')]") == ["Live captions", None]
    room.screen.clear()
    room.expect_text()


def test_a_screen_reader_gets_each_sentence_once_it_is_finished(room):
    spoken = "[...document.querySelector('[aria-live]').children].map((each) => each.textContent)"
    room.say("Before the reader came.")
    room.open()
    room.expect_text("Before the reader came.")
    words = room.say("Ask Dr. Jones", "maybe")
    room.expect_text("Before the reader came.", "Ask Dr. Jones maybe")
    room.expect(spoken, [])
    room.say("today.", "Then")
    room.expect(spoken, ["Ask Dr. Jones today."])
    room.screen.revise("en", [words[0].id], [Word("Tell")])
    room.say("Then go.")
    room.expect(spoken, ["Ask Dr. Jones today.", "Then go."])


def test_a_reader_who_scrolls_back_is_not_pulled_down(room, browser):
    place = "Math.round(document.querySelectorAll('main p')[30].getBoundingClientRect().top / 4)"
    first = room.say(" ".join(f"Sentence number {number} ends here." for number in range(60)), "newest")
    room.open()
    room.expect(IS_LAST_LINE_IN_VIEW, True)
    browser.value("document.querySelectorAll('main p')[30].scrollIntoView()")
    room.expect("document.getElementById('latest').hidden", False)
    before = browser.value(place)
    room.screen.revise("en", [first[0].id], words_from("A correction that takes some more lines", "en"))
    room.say("More is said.", "latest")
    room.expect("document.querySelector('.tentative').textContent", "latest")
    assert browser.value(place) == before and not browser.value(IS_LAST_LINE_IN_VIEW)

    browser.tap("#latest")
    room.say("And more. " * 5, "end")
    room.expect("document.querySelector('.tentative').textContent", "end")
    assert browser.value(IS_LAST_LINE_IN_VIEW)
    browser.resize(400, 140)
    room.expect(IS_LAST_LINE_IN_VIEW, True)


def test_size_and_contrast_follow_the_browser_and_then_the_reader(room, browser):
    room.say("Hello", "there")
    browser.call("Page.setFontSizes", fontSizes={"standard": 32})
    room.open(media={"prefers-color-scheme": "light"})
    room.expect_text("Hello there")
    assert room.style("main p", "fontSize") == "48px"
    assert room.style("html", "backgroundColor") == "rgb(255, 255, 255)"
    browser.call("Page.setFontSizes", fontSizes={"standard": 16})
    browser.tap("#larger")
    browser.tap("#contrast")
    browser.reload()
    room.expect_text("Hello there")
    assert (room.style("main p", "fontSize"), room.style("main p", "color")) == ("30px", "rgb(255, 255, 0)")

    room.open(media={"prefers-contrast": "more"})
    room.expect_text("Hello there")
    assert room.style(".tentative", "color") == room.style("main p", "color") == "rgb(255, 255, 0)"


@pytest.mark.parametrize("fault", ["cut", "stalled"])
def test_what_was_missed_on_a_bad_network_comes_once_and_is_marked(room, browser, fault):
    words = room.say("One. Two", "tree")
    room.open()
    room.expect_text("One.", "Two tree")
    room.relay.state = fault
    room.expect_status("No connection. Trying again…")
    room.screen.revise("en", [words[0].id], [Word("Won.")])
    room.say("three. Four. Five.")
    room.expect_text("One.", "Two tree")
    room.relay.state = "up"
    room.expect_text("Won.", "Two three.", "Four.", "Five.")
    room.expect_status("")
    assert browser.value("document.querySelector('.resumed').textContent.trim()") == "Four."


def test_a_phone_that_slept_through_two_restarts_loses_nothing(room, browser):
    room.say("One.", "To")
    room.say("Un.", language="fr")
    room.open()
    room.expect_text("One.", "To")
    browser.call("Page.setWebLifecycleState", state="frozen")
    room.relay.state = "cut"
    room.say("Two secret.")
    room.page.close()
    room.start_talkcue()
    room.say("Unread.")
    room.screen.announce("Wait")
    room.page.close()
    room.start_talkcue()
    room.screen.set_mask(["secret"])
    room.say("Three.")
    room.relay.state = "up"
    browser.call("Page.setWebLifecycleState", state="active")
    room.expect_text("One.", "Two ******.", "Unread.", "Wait", "Three.")
    room.screen.set_mask(["secret", "one two"])
    room.expect_text("****", "*** ******.", "Unread.", "Wait", "Three.")
    browser.reload()
    room.expect_text("****", "*** ******.", "Unread.", "Wait", "Three.")
    browser.tap("button[lang=fr]")
    room.expect_text("Un.", "Unread.", "Wait")
    room.screen.clear()
    room.expect_text()


def test_it_says_how_the_talk_stands_in_the_readers_language_and_the_last_words_stay(room):
    room.screen.set_state("waiting")
    room.open("?show=fr")
    room.expect_status("La conférence n’a pas encore commencé.")
    room.screen.set_state("paused")
    room.expect_status("Les sous-titres sont en pause.")
    room.say("Merci.", language="fr")
    room.screen.set_state("ended")
    room.page.close()
    room.expect_status("La conférence est terminée.")
    room.expect(
        "performance.getEntriesByType('resource').filter((r) => /events/.test(r.name)).length > 1", True
    )
    room.expect_status("La conférence est terminée.")

    room.key = new_key()
    room.start_talkcue()
    room.expect_status("Cette adresse n’est plus valable. Scannez de nouveau le code.")
    room.expect_text("Merci.")
    room.open(language="zh-TW")
    room.expect_status("此網址已失效，請重新掃描 QR 碼。")


def test_the_screen_stays_awake_until_the_talk_ends(room):
    counted_locks = """window.locks = 0;
      navigator.wakeLock.request = async () => (locks++, { release: () => locks-- });
      Object.defineProperty(document, "hidden", { value: false });"""
    room.open(script=counted_locks)
    room.expect("window.locks", 1)
    room.screen.set_state("ended")
    room.expect("window.locks", 0)

    room.screen.set_state("live")
    room.open(script=f"{counted_locks} delete Navigator.prototype.wakeLock;")  # as on a room's network
    room.expect(
        "document.querySelector('video')?.readyState > 1 && !document.querySelector('video').paused", True
    )


def test_for_obs_the_lines_roll_up_without_breaking_anew(room, browser):
    room.open("?obs&show=source", (800, 300))

    def lines_ending_in(word):
        lines = browser.value(LINES)
        return lines if lines and lines[-1].endswith(word) else None

    before = []
    for number in range(12):
        room.say(f"and then {'very ' * (number % 3)}number{number}")
        lines = until(partial(lines_ending_in, f"number{number}"))
        assert len(lines) <= 2 and (not before or any(lines[0].startswith(line) for line in before))
        before = lines
    assert "number0" not in before[0]
    assert room.style("body", "backgroundColor") == "rgba(0, 0, 0, 0)"
    room.say("\nWhy?\n<b>So.</b>")
    room.expect(LINES, ["Why?", "<b>So.</b>"])


def test_obs_shows_the_language_in_its_address_and_no_stale_words(room):
    room.say("مرحبا", language="ar")
    room.open("?obs&show=ar", (800, 300))
    room.expect(LINES, ["مرحبا"])
    until(lambda: "ar" in room.screen.wanted_languages())
    room.page.close()
    room.expect(LINES, [])
    room.start_talkcue()
    room.say("شكرا", language="ar")
    room.expect(LINES, ["شكرا"])
