import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from talkcue.errors import TalkcueError
from talkcue.glossary.model import Glossary, GlossaryEntry
from talkcue.live.audience.screen import ScreenStyle
from talkcue.live.event_setup import SavedEvent, event_names
from talkcue.system.paths import live_event_file


def test_an_event_comes_back_whole_from_a_private_file():
    event = SavedEvent("Día / 1")
    glossary = Glossary.from_entries([GlossaryEntry("Kala", ("Kalla",), {"ru": "Кала"}, "speaker")])
    event.change(targets=("fr", "ru"), glossary=glossary, masked="darn", look=ScreenStyle(size=50), port=9000)
    event.save()
    again = SavedEvent("día  / 1")
    assert (again.name, again.setup) == ("Día / 1", event.setup) and event_names() == ["Día / 1"]
    assert SavedEvent("Other").setup.key != event.setup.key
    assert os.name != "posix" or not live_event_file(event.name).stat().st_mode & 0o077


def test_two_rooms_keep_each_others_changes():
    SavedEvent().save()
    one, other = SavedEvent(), SavedEvent()
    one.change(masked="darn")
    other.change(port=9000)
    one.save()
    other.save()
    assert (SavedEvent().setup.masked, SavedEvent().setup.port) == ("darn", 9000)


def test_two_rooms_keep_each_others_terms_and_masked_words():
    def glossary(*entries):
        return Glossary.from_entries(entries)

    kala, kaldi = GlossaryEntry("Kala"), GlossaryEntry("Kaldi", note="toolkit")
    first = SavedEvent()
    first.change(glossary=glossary(kala, GlossaryEntry("Gone", ("Gorn",))), masked="old\nheck")
    first.save()
    one, other = SavedEvent(), SavedEvent()
    for room, changes in (
        (one, {"masked": "heck\ndarn", "glossary": glossary(GlossaryEntry("Kala", ("Kalla",)))}),
        (other, {"masked": "old\nheck\ndarn", "glossary": other.setup.glossary.merged_with(glossary(kaldi))}),
        (other, {"masked": "old\nheck\ndarnel"}),  # typed on, which must not take the first room's word
        (one, {"glossary": glossary(GlossaryEntry("Kala", ("Kalla",), {"ru": "Кала"}))}),
    ):
        room.change(**changes)
        room.save()
    stored = SavedEvent().setup
    assert stored.masked == "heck\ndarn\ndarnel"
    assert stored.glossary.entries() == [GlossaryEntry("Kala", ("Kalla",), {"ru": "Кала"}), kaldi]


def test_rooms_that_save_at_the_same_moment_lose_nothing():
    def add_words(name):
        room = SavedEvent()
        for number in range(10):
            room.change(masked=f"{room.setup.masked}\n{name}{number}")
            room.save()

    with ThreadPoolExecutor() as rooms:
        list(rooms.map(add_words, "abc"))
    assert len(set(SavedEvent().setup.masked.split())) == 30


def test_a_damaged_file_is_named_and_never_replaced():
    event, path = SavedEvent(), live_event_file("")
    event.save()
    path.write_text('{"format": 1, "name": "", "masked": "da')
    with pytest.raises(TalkcueError, match="is damaged"):
        SavedEvent()
    event.change(port=9000)
    event.save()
    assert "not saved" in event.problem and path.read_text().endswith('"da')
    path.unlink()
    event.save()
    assert event.problem is None and SavedEvent().setup == event.setup
