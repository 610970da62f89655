"""Live captions with a toy back end: their spelling, and a GPU that fails."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from corrected_talks import MODEL, learnt_adaptation, write_adaptation
from heard_words import heard
from talkcue.acoustic.device import CPU, Device
from talkcue.document.model import Settings
from talkcue.glossary.model import Glossary, GlossaryEntry
from talkcue.job import Job
from talkcue.live.captioner import Captioner, LiveRecogniser
from talkcue.recognition.adaptation.links import with_adaptation
from talkcue.recognition.hypothesis import AlternativeHypothesis

AUDIO = np.zeros(8000, np.float32)


def no_voice(start_ms, end_ms):
    return np.zeros((0, 0), np.float32)


class SilentBackend:
    """A back end whose streams find no words. Those that were set up on the GPU fail once it is broken."""

    name = "silent"

    def __init__(self):
        self.device = Device("cuda")
        self.streaming = self
        self.is_gpu_broken = False

    def stream_opener(self, request, job):
        is_on_gpu = self.device.name != CPU

        def accept(samples):
            if is_on_gpu and self.is_gpu_broken:
                raise RuntimeError("device lost")
            return []

        return lambda start_ms: SimpleNamespace(
            accept=accept,
            window_around=lambda span: None,
            voice=no_voice,
            tentative=[],
            speech=[],
            decoded_ms=start_ms,
            settled_ms=start_ms,
        )


@pytest.fixture
def backend():
    return SilentBackend()


@pytest.fixture
def recogniser(backend):
    return LiveRecogniser(SimpleNamespace(load=lambda task, language, job: backend))


def test_a_gpu_that_fails_before_the_first_stream_gives_way_to_the_cpu(backend, recogniser):
    backend.is_gpu_broken = True
    recogniser.begin(Settings(), 1000, Job())
    assert backend.device.name == CPU
    assert recogniser.recognise(AUDIO, Job(), then_stop=False).cued_ms == 1000


def test_a_gpu_that_fails_in_a_stream_ends_it_and_the_next_is_on_the_cpu(backend, recogniser):
    recogniser.begin(Settings(), 0, Job())
    backend.is_gpu_broken = True
    with pytest.raises(RuntimeError, match="device lost"):
        recogniser.recognise(AUDIO, Job(), then_stop=False)
    assert backend.device.name == CPU
    recogniser.begin(Settings(), 1000, Job())
    assert recogniser.recognise(AUDIO, Job(), then_stop=False).cued_ms == 1000


def test_a_stream_names_its_adaptation_only_if_it_could_be_used(backend, recogniser, tmp_path):
    backend.name, path = MODEL, write_adaptation(tmp_path / "a.safetensors")
    settings = with_adaptation(Settings(), path)
    assert recogniser.begin(settings, 0, Job()).adaptation == settings.adaptation.digest
    path.unlink()
    assert recogniser.begin(settings, 0, Job()).adaptation == ""


def test_the_screen_and_the_project_get_the_house_spelling():
    words = heard("We honoured the colour of it.")
    decoder = SimpleNamespace(
        accept=lambda samples: words,
        flush=list,
        voice=no_voice,
        tentative=[],
        speech=[1.0] * 90,
        decoded_ms=3000,
        settled_ms=3000,
    )
    step = Captioner(decoder, Settings(), 0).recognise(AUDIO, then_stop=True)
    assert (
        " ".join(word.text for word in step.committed) == step.cues[0].text == "We honored the color of it."
    )


def test_a_glossary_that_comes_in_mid_stream_steers_it_and_respells_the_screen_and_the_project():
    steered = []
    decoder = SimpleNamespace(
        accept=lambda samples: [],
        flush=list,
        steer=steered.append,
        window_around=lambda span: None,
        voice=no_voice,
        tentative=heard("We thank Gurtsa for it."),
        speech=[1.0] * 90,
        decoded_ms=2000,
        settled_ms=0,
    )
    captioner = Captioner(decoder, Settings(), 0)
    glossary = Glossary.from_entries([GlossaryEntry("Goeze", ("Gurtsa",))])
    captioner.use_glossary(glossary.applied_to(Settings()), "other stream")
    draft = captioner.recognise(AUDIO, then_stop=False)
    assert "Goeze" in [word.text for word in (*draft.committed, *draft.tentative)]
    words, decoder.tentative = decoder.tentative, []
    decoder.flush = lambda: words
    [cue] = captioner.recognise(AUDIO, then_stop=True).cues
    assert cue.text == "We thank Goeze for it." and steered == ["other stream"]


@pytest.mark.parametrize(("loss", "expected"), [(0.0, "Okonkwo"), (60.0, "Okonko")])
def test_the_audio_decides_whether_a_word_gives_way_to_a_term(loss, expected):
    def scores(span, history, texts):
        return [0.0, -loss]

    window = SimpleNamespace(surrounds=lambda span: True, scores=scores)
    decoder = SimpleNamespace(
        accept=lambda samples: heard("We thank Okonko for it."),
        flush=list,
        voice=no_voice,
        window_around=lambda span: window,
        tentative=[],
        speech=[1.0] * 90,
        decoded_ms=2000,
        settled_ms=2000,
    )
    step = Captioner(decoder, Settings(glossary=("Okonkwo",)), 0).recognise(AUDIO, then_stop=True)
    assert step.committed[2].text == step.cues[0].words[2].text == expected


def test_a_word_offers_its_alternatives_before_its_sentence_has_settled():
    words = heard("Thank you. Their name is Kalla, and we")
    for at, other in ((2, "there"), (5, "Kala")):
        alternative = AlternativeHypothesis((words[at].spelling,), (other,), 0.3)
        words[at] = replace(words[at], alternatives=(alternative,), confidence=0.6)
    decoder = SimpleNamespace(
        accept=lambda samples: [],
        voice=no_voice,
        tentative=words,
        speech=[1.0] * 120,
        decoded_ms=3800,
        settled_ms=0,
    )
    step = Captioner(decoder, Settings(), 0).recognise(AUDIO, then_stop=False)
    shown = [*step.committed, *step.tentative]
    assert not step.cues
    assert [each.text for word in shown for each in word.alternatives] == ["There", "Kala,"]


def test_an_adaptation_corrects_words_before_they_are_shown():
    words = heard("Inga saw the operating margins grow and we")
    decoder = SimpleNamespace(
        accept=lambda samples: [],
        voice=no_voice,
        window_around=lambda span: None,
        tentative=words,
        speech=[1.0] * 120,
        decoded_ms=3800,
        settled_ms=0,
    )
    step = Captioner(decoder, Settings(), 0, adaptation=learnt_adaptation()).recognise(AUDIO, then_stop=False)
    assert [word.text for word in step.committed[:4]] == ["Inge", "saw", "the", "operating"]
