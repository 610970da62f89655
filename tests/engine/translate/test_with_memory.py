import random
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from scripted import Scripted
from talkcue.job import Job
from talkcue.memory.store import Pair, TranslationMemory
from talkcue.translate.model import Hypothesis
from talkcue.translate.translator import Translator
from talkcue.translate.with_memory import MemoryAdapter

WORDS = {"kids": ("enfants", "gamins"), "cars": ("voitures", "bagnoles"), "books": ("livres", "bouquins")}


class Stiff(Scripted):
    """Offers each sentence in a formal wording first, and then in a familiar one."""

    asked = 0

    def translate(self, texts, search, job):
        self.asked += len(texts)
        return [[Hypothesis(said(text, way), (), -1 - way) for way in (0, 1)] for text in texts]


def said(text, way):
    _, noun, _, number = text.rstrip(".").split()
    return f"Les {WORDS[noun][way]} de la rue {number}."


def memory_of(way, count=520):
    choice, memory = random.Random(0).choice, TranslationMemory()
    sources = [f"The {choice(list(WORDS))} of {number}." for number in range(count)]
    memory.add("en", "fr", [Pair(source, said(source, way)) for source in sources])
    return memory


def translate(text, memory, model):
    return MemoryAdapter(lambda *pair: memory).adapt(Translator((model,)), Job()).translate([text], Job())[0]


@pytest.mark.parametrize("way", [0, 1])
def test_new_sentences_take_the_memorys_wording(way):
    assert translate("The cars of 9999.", memory_of(way), Stiff({})).text == said("The cars of 9999.", way)


def test_the_first_translation_asks_the_model_for_nothing_else():
    model = Stiff({})
    translate("The cars of 9999.", memory_of(1), model)
    assert model.asked == 1


def test_an_exact_match_is_reused_as_soon_as_it_is_confirmed():
    memory, model = memory_of(1, 100), Stiff({})
    adapter = MemoryAdapter(lambda *pair: memory)
    adapter.adapt(Translator((model,)), Job())
    memory.add("en", "fr", [Pair("The cars of 9999.", "Mes autos !")])
    known, new = adapter.adapt(Translator((model,)), Job()).translate(
        ["The cars of 9999.", "The kids of 777."], Job()
    )
    assert (known.text, known.is_from_memory, new.is_from_memory, model.asked) == (
        "Mes autos !",
        True,
        False,
        1,
    )


def test_a_job_that_is_paused_while_it_learns_holds_up_no_other():
    memory, translator = memory_of(1), Translator((Stiff({}),))
    adapter = MemoryAdapter(lambda *pair: memory)
    learning, may_go_on = threading.Event(), threading.Event()

    def pause(progress):
        learning.set()
        may_go_on.wait()

    with ThreadPoolExecutor(2) as pool:
        paused = pool.submit(adapter.adapt, translator, Job(on_progress=pause))
        try:
            assert learning.wait(60)
            assert pool.submit(adapter.adapt, translator, Job()).result(60).ranker
        finally:
            may_go_on.set()
    assert paused.result().ranker


def test_a_style_that_was_learnt_for_one_client_is_not_kept_for_the_next():
    memories, translator = {"Acme": memory_of(0), "Other": memory_of(1)}, Translator((Stiff({}),))
    adapter = MemoryAdapter(lambda source, target, client: memories[client])
    for way, client in enumerate(memories):
        [result] = adapter.adapt(translator, Job(), client).translate(["The cars of 9999."], Job())
        assert result.text == said("The cars of 9999.", way)
