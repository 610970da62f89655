"""Language detection, foreign stretches and Whisper.

fleurs     each clip with no language given: the language found, the error rate, and English subtitles
talks      the language found for each accented English talk, and whether Whisper had to be asked
foreign    clips spliced into an English talk: what is flagged, and what is written in their place
silence    the words that Whisper writes for music and noise
models     processor time and text of each Whisper model for the Chinese clip
cost       seconds from a command's start to its first cue, with the language given and detected
calibrate  Whisper on the English talks: the scorer's figures, and the weights of its confidence
"""

import sys
import tempfile
from argparse import Namespace
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import median

import jiwer
import numpy as np
import soundfile
from library_run import seconds_to_first_cue
from sklearn.linear_model import LogisticRegression
from whisper_normalizer.basic import BasicTextNormalizer
from yardstick import (
    measure_call,
    parser_for,
    print_machine,
    recordings_in,
    reference_of,
    scorer_of,
    talks_of,
)

from talkcue.document.model import Cue, Document, Gap, GapKind, Settings, text_of
from talkcue.job import Job
from talkcue.media.audio import RATE
from talkcue.media.decode import speech_channel
from talkcue.models.catalogue import CatalogueEntry, ModelTask, models_for, with_override
from talkcue.pipeline import Engine
from talkcue.recognition.backends.protocol import DecodingRequest
from talkcue.recognition.decoding.windowed import decode_audio
from talkcue.recognition.formatting.sentences import SentenceFormatter
from talkcue.recognition.hypothesis import WordHypothesis
from talkcue.subtitles.export import render

ENGLISH_BETWEEN_CLIPS_S = 15


def clips(args: Namespace) -> list[tuple[Path, str]]:
    """Return each FLEURS clip with its language."""
    return [(path, path.name.split("-")[1]) for path in recordings_in(args.data / "fleurs")]


def text_in(document: Document, language: str) -> str:
    return text_of(word for cue in document.cues(language) for word in cue.words)


def scored_units(text: str, language: str) -> str:
    """Return the words, or for Chinese the characters, without case and punctuation and between spaces."""
    plain = BasicTextNormalizer()(text)
    return " ".join(plain.replace(" ", "") if language == "zh" else plain.split())


def flags_of(document: Document) -> list[Gap]:
    """Return the gaps that doubt the speech or its language, which one for applause does not."""
    return [gap for gap in document.gaps if gap.kind is not GapKind.SOUND]


def fleurs(args: Namespace) -> None:
    engine = Engine()
    counts, references, hypotheses = defaultdict(Counter), defaultdict(list), defaultdict(list)
    for path, language in clips(args):
        document = engine.subtitle(Settings("", ("en",), media=str(path)), Job())
        found, english = document.settings.language, text_in(document, "en")
        counts[language].update(
            clips=1,
            detected=int(found == language),
            translated=int(bool(english)),
            flags=len(flags_of(document)),
        )
        references[language].append(scored_units(path.with_suffix(".txt").read_text("utf-8"), language))
        hypotheses[language].append(scored_units(text_in(document, found), language))
        print(f"{path.stem} {found}: {english}", file=sys.stderr)
    for language, own in counts.items():
        rate = 100 * jiwer.wer(references[language], hypotheses[language])
        print(
            f"{language}: {own['detected']} of {own['clips']} detected, {own['translated']} in English,",
            f"{own['flags']} flags, {'CER' if language == 'zh' else 'WER'} {rate:.1f}",
        )


def talks(args: Namespace) -> None:
    engine = Engine()
    found = [engine.detect_language(Settings(media=str(path)), Job()) for path in talks_of(args)]
    whisper = "asked" if "faster_whisper" in sys.modules else "not asked"
    print(f"{found.count('en')} of {len(found)} talks are English; Whisper was {whisper}")


def foreign(args: Namespace) -> None:
    talk = np.concatenate(list(speech_channel(args.data / "talks" / "workshop-dominik.mp3")))
    parts, spans = [], []
    clip_by_language = {language: path for path, language in clips(args)}
    length = ENGLISH_BETWEEN_CLIPS_S * RATE
    for number, (language, path) in enumerate(clip_by_language.items()):
        parts.append(talk[number * length : (number + 1) * length])
        start_s = sum(map(len, parts)) / RATE
        parts.append(np.concatenate(list(speech_channel(path))))
        spans.append((language, 1000 * start_s, 1000 * sum(map(len, parts)) / RATE))
    with tempfile.TemporaryDirectory() as folder:
        media = Path(folder, "mixed.wav")
        soundfile.write(media, np.concatenate(parts), RATE)
        document = Engine().subtitle(Settings(media=str(media)), Job(on_notice=print))
    for language, start_ms, end_ms in spans:
        inside = [gap for gap in flags_of(document) if gap.start_ms < end_ms and gap.end_ms > start_ms]
        words = (
            w for cue in document.cues("en") for w in cue.words if start_ms <= (w.start_ms or 0) < end_ms
        )
        flags = [(gap.language, gap.start_ms, gap.end_ms) for gap in inside]
        print(f"{language} at {start_ms:.0f}-{end_ms:.0f} ms: {flags} {text_of(words)!r}")
    print(f"{len(flags_of(document))} flags in all")


def silence(args: Namespace) -> None:
    engine = Engine()
    for path in recordings_in(args.data / "no-speech"):
        print(path.name, repr(text_in(engine.subtitle(Settings("zh", media=str(path)), Job()), "zh")))


def whisper_words(
    entry: CatalogueEntry, language: str, paths: Sequence[Path]
) -> dict[Path, list[WordHypothesis]]:
    """Return the word hypotheses of one size of Whisper for each recording, and print what they cost."""
    # Not at the top, because `talks` tells by the imported modules whether Whisper was asked.
    from talkcue.recognition.backends.whisper.backend import WhisperBackend

    decoder = WhisperBackend(entry, "cpu").decoder(DecodingRequest(language), Job())

    def decode(path: Path) -> list[WordHypothesis]:
        return [
            word for chunk in decode_audio(decoder, speech_channel(path), 0, Job()) for word in chunk.words
        ]

    words, timing = measure_call(lambda: {path: decode(path) for path in paths})
    print(f"{entry.id}: {timing.processor_s:.1f} s of CPU")
    return words


def models(args: Namespace) -> None:
    print_machine()
    path = next(path for path, language in clips(args) if language == "zh")
    turbo, small = models_for(ModelTask.RECOGNITION, "zh")[:2]
    for entry in with_override([small, turbo]):
        print("".join(word.text for word in whisper_words(entry, "zh", [path])[path]))


def cost(args: Namespace) -> None:
    print_machine()
    chosen = talks_of(args) if args.talks else talks_of(args)[1:4]
    for title, language in (("given", "en"), ("detected", "")):
        print(f"{title}: {median(seconds_to_first_cue(talk, language) for talk in chosen):.2f} s")


def as_document(hypotheses: Sequence[WordHypothesis]) -> Document:
    sentences = SentenceFormatter("en").sentences(hypotheses, None)
    words = tuple(word for sentence in sentences for word in sentence)
    return Document.of(Settings(), [Cue("en", 0, hypotheses[-1].end_ms, words)])


def calibrate(args: Namespace) -> None:
    print_machine()
    entry = with_override(models_for(ModelTask.RECOGNITION, "zh"))[0]
    scorer, features, is_right = scorer_of(args), [], []
    with tempfile.TemporaryDirectory() as folder:
        for path, words in whisper_words(entry, "en", talks_of(args)).items():
            Path(folder, f"{path.stem}.json").write_text(render(as_document(words), "en", "json"), "utf-8")
            reference, _ = scorer.spread(reference_of(path).split())
            tokens, word_of = scorer.spread([word.cases[0][0] for word in words])
            for kind, _, at in scorer.aligned(reference, tokens):
                if at is not None:
                    features.append(words[word_of[at]].features)
                    is_right.append(kind == "equal")
        print(scorer.score_words(args.data / "talks", folder))
    model = LogisticRegression().fit(features, is_right)
    print("weights", [round(float(weight), 2) for weight in (*model.intercept_, *model.coef_[0])])


def main() -> None:
    measures = {each.__name__: each for each in (fleurs, talks, foreign, silence, models, cost, calibrate)}
    parser = parser_for(__doc__)
    parser.add_argument("measure", choices=measures)
    args = parser.parse_args()
    measures[args.measure](args)


if __name__ == "__main__":
    main()
