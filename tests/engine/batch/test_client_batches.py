"""A batch keeps to its client's memory, and to a ban on machine translation."""

from dataclasses import replace
from pathlib import Path

import pytest

from batch_runs import CountingEngine, correct_project, run_one
from talkcue.batch.model import BatchOptions
from talkcue.document.model import EVERY_LANGUAGE, Settings
from talkcue.memory.store import Pair, memory_to_reuse, users_memory
from talkcue.pipeline import Engine
from talkcue.translate.with_memory import MemoryAdapter

FRENCH = Settings("en", ("fr",))
BANNED = replace(FRENCH, without_machine_translation=(EVERY_LANGUAGE,))
SUBTITLES = Path("talks/a.fr.srt")


class EngineWithoutModels(CountingEngine):
    translate = Engine.translate

    def __init__(self):
        super().__init__()
        self._memory_adapter = MemoryAdapter(lambda source, target, client: memory_to_reuse(client))

    def translator(self, *arguments, **options):
        pytest.fail("a translator was asked for")


def test_a_ban_leaves_only_the_clients_own_matches(capsys):
    for client, number in (("", 0), ("Acme", 1), ("Other", 2)):
        users_memory(client).add("en", "fr", [Pair(f"Part {number}.", f"Partie {number}.")])
    assert run_one(EngineWithoutModels(), BatchOptions(replace(BANNED, client="Acme"))) == 0
    assert [line for line in SUBTITLES.read_text().splitlines() if "Part" in line] == ["Partie 1."]
    assert "Cues translated: 1 of 4." in capsys.readouterr().err


@pytest.mark.parametrize("wanted", [replace(FRENCH, client="Other"), BANNED])
def test_no_file_is_made_from_a_project_that_the_client_may_not_have(wanted):
    run_one(CountingEngine(), BatchOptions(replace(FRENCH, client="Acme"), ("talkcue",)))
    correct_project()
    assert run_one(CountingEngine(), BatchOptions(wanted, ("talkcue", "srt"))) == 1
    assert not SUBTITLES.exists()
