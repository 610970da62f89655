"""Wires the stages together.

The window and the light commands import this module, so each stage that needs a model is imported when it is
first used.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

from talkcue import languages
from talkcue.document.model import Document, Settings, Word
from talkcue.document.patch import Patch, Span
from talkcue.document.speakers import FoundSpeakers
from talkcue.document.suggestion import LearnedTerm, WordSuggestion
from talkcue.editing.recognition.passages import add_recognised_passage, passage_language, refuse_if_subtitled
from talkcue.editing.recognition.spoken_language import with_spoken_language
from talkcue.editing.speakers.found import no_longer_awaited, put_found_speakers
from talkcue.editing.translation.status import needs_translation
from talkcue.errors import Cancelled, TalkcueError
from talkcue.files.io import is_reachable_file
from talkcue.i18n import _
from talkcue.job import Job, Progress
from talkcue.language_tags import base_language
from talkcue.models.catalogue import (
    CatalogueEntry,
    ModelTask,
    languages_for,
    meaning_model,
    recognised_languages,
    translators_for,
)
from talkcue.models.download import ModelRefused, fetch_model
from talkcue.models.loaded import LoadedModels
from talkcue.models.status import is_at_hand
from talkcue.models.translation_routes import PIVOT, NoModel, check_live_route, has_model, route, targets_from
from talkcue.recognition.backends.choice import SpeechModels

if TYPE_CHECKING:
    from talkcue.alignment.document import AlignmentResult, AlignOptions
    from talkcue.punctuation.model import PunctuationModel
    from talkcue.recognition.recogniser import Recogniser
    from talkcue.translate.backends.server.config import Server
    from talkcue.translate.content.likeness import TextEncoder
    from talkcue.translate.model import TranslationScoring
    from talkcue.translate.proofreader import Proofreader
    from talkcue.translate.sentence_translator import SentenceTranslator
    from talkcue.translate.translator import Translator
    from talkcue.translate.with_memory import MemoryAdapter

_TRANSLATOR_IDLE_S = 600  # then it is forgotten, as soon as another needs the memory


class _TranslatorKey(NamedTuple):
    source: str
    target: str
    model: "Server | str | CatalogueEntry | None"  # None stands for the catalogue's choice
    quick: bool


def targets_of(
    source: str, *, recorded: bool, language_model: CatalogueEntry | None = None
) -> tuple[str, ...]:
    """Return the languages that a project can be translated into. A recording can always become English.

    `language_model` is one that the person has chosen, and adds its own.
    """
    if language_model and language_model.knows(source):
        known = {*targets_of(source, recorded=recorded), *language_model.languages} - {base_language(source)}
        return tuple(code for code in languages.codes() if code in known)
    if recorded and base_language(source) in ("", *recognised_languages()):
        return tuple(code for code in (PIVOT, *targets_from(PIVOT)) if code != base_language(source))
    return targets_from(source)


class Engine:
    """Owns the models, and loads each when it is first needed. Any thread may call it."""

    def __init__(
        self,
        device: str = "auto",
        translator: str | None = None,
        server: "Callable[[], Server | None]" = lambda: None,
        memory_adapter: "MemoryAdapter | None" = None,
        *,
        quick: bool = False,
        language_model: Callable[[], CatalogueEntry | None] = lambda: None,
    ) -> None:
        """Set up an engine, and load nothing yet.

        `device` is auto, cpu, cuda or mps. `translator` names a model to use in place of the catalogue's.
        `server` is asked before each translation, so that switching it off takes effect at once. `quick` is
        for live captions, and passes over a slow translation model that has a quicker one. `language_model`
        is asked as `server` is, for a model that goes before the catalogue's in the languages that it knows.
        """
        self.speech_models = SpeechModels(device)
        self._translator = translator
        self._server = server
        self._language_model = language_model
        self._memory_adapter = memory_adapter
        self._is_quick = quick
        self._translators: LoadedModels[_TranslatorKey, Translator] = LoadedModels(_TRANSLATOR_IDLE_S)
        self._punctuation_models: LoadedModels[str, PunctuationModel | None] = LoadedModels()
        self._encoders: LoadedModels[str, TextEncoder] = LoadedModels()
        self._proofreaders: LoadedModels[tuple[str, str, TextEncoder | None], Proofreader] = LoadedModels()

    def chosen_translator_name(self) -> str:
        """Return what names the server or the language model that is in use, or else an empty string."""
        if server := self._server():
            return f"{server.url} {server.model}"
        language_model = self._language_model()
        return language_model.id if language_model else ""

    def check(self, settings: Settings) -> None:
        """Refuse languages that cannot be recognised or translated, before any time is spent on them."""
        if settings.language:
            _check_spoken(settings.language)
        for target in settings.machine_targets:
            if base_language(target) in (PIVOT, base_language(settings.language)):
                continue
            # Whisper can turn any speech into English, so only the way on from there has to exist.
            if not self._chosen_model(settings.language or PIVOT, target):
                route(PIVOT, target)

    def check_live(self, settings: Settings) -> None:
        """Refuse languages for live captions, which need a model that streams, and translate only text."""
        _check_spoken(settings.language, ModelTask.LIVE_CAPTIONS)
        if not self._translator:
            for target in settings.targets:
                check_live_route(settings.language, target)

    def detect_language(self, settings: Settings, job: Job) -> str:
        """Return the language of `settings.media`. A recording without speech counts as English."""
        return self._recogniser_for(settings).detect_language(settings, job) or "en"

    def subtitle(
        self,
        settings: Settings,
        job: Job,
        begun: Document | None = None,
        keep: Callable[[Document], object] = lambda document: None,
        *,
        is_edited: bool = False,
    ) -> Document:
        """Do the whole job: recognise `settings.media` and translate it into `settings.targets`.

        `keep` is shown the document as it grows; given one of those as `begun`, the work goes on from it.
        If that `is_edited`, its cues keep their times when the speakers are found.
        """
        if not settings.language:
            settings = with_spoken_language(settings, self.detect_language(settings, job))
        self.check(settings)
        document = begun or Document.of(settings)
        with _loader_thread() as loader:
            for number, patch in enumerate(self.transcribe(document, job)):
                document = patch.applied_to(document)
                keep(document)
                if number == 0:  # and not before, which would hold up the first cue
                    self._load_translators(settings, loader, job)
        if document.recognised.awaits_speakers:
            found = self.find_speakers(document, job)
            patch = put_found_speakers(document, found, may_recut=not is_edited, only_new=True)
            document = patch.then(no_longer_awaited(document)).applied_to(document)
            keep(document)
        # Only now, since a sentence's translation can depend on those that are translated with it.
        for language in settings.targets:
            spoken = document.sentences(settings.language)
            if sentences := [i for i in spoken if needs_translation(document, language, i)]:
                document = self.translate(document, language, sentences, job).applied_to(document)
                keep(document)
        return document

    def transcribe(self, document: Document, job: Job) -> Iterator[Patch]:
        """Recognise on from where `document` has come to. Patches add whole sentences, in order of time."""
        if not document.recognised.finished:
            _check_spoken(document.settings.language)
            yield from self._recogniser_for(document.settings).transcribe(document, job)

    def find_speakers(self, document: Document, job: Job) -> FoundSpeakers:
        """Return who says each word of the source, among as many people as the settings say."""
        return self._recogniser_for(document.settings).find_speakers(document, job)

    def recognise_span(self, document: Document, start_ms: int, end_ms: int, job: Job) -> Patch:
        """Recognise one passage, which has no cues yet, in its own language if it is flagged as foreign."""
        refuse_if_subtitled(document, start_ms, end_ms)
        settings = replace(document.settings, language=passage_language(document, start_ms, end_ms))
        _check_spoken(settings.language)
        found = self._recogniser_for(settings).recognise_span(settings, start_ms, end_ms, job)
        return add_recognised_passage(document, start_ms, end_ms, found)

    def find_sounds(self, document: Document, job: Job) -> Patch:
        """Find applause and the like between subtitles that were imported. Recognition finds its own."""
        from talkcue.media.audio import AudioSource
        from talkcue.recognition.sounds import LevelTrack, find_sounds

        document.settings.require_media()
        levels = LevelTrack(AudioSource.of(document.settings)).levels(job)
        return Patch.of(document, find_sounds(document, levels)).based_on(document)

    def suggest(
        self, document: Document, terms: Sequence[LearnedTerm] | None, job: Job
    ) -> list[WordSuggestion]:
        """Return where `terms` apply to words that nobody has touched. None stands for all the project's."""
        return self._recogniser.suggest(document, terms, job)

    def reconsider(self, document: Document, job: Job) -> list[WordSuggestion]:
        """Recognise the talk again with its present settings, and suggest what comes out differently."""
        _check_spoken(document.settings.language)
        return self._recogniser_for(document.settings).reconsider(document, job)

    def align(
        self,
        document: Document,
        script: Sequence[Word] | None,
        job: Job,
        options: "AlignOptions | None" = None,
    ) -> "AlignmentResult":
        """Time `script`, to take the place of the document's cues. With none, move those onto the speech."""
        from talkcue.alignment.recording import align_to_recording

        _check_spoken(document.settings.language)
        return align_to_recording(document, script, self.speech_models, job, options)

    def punctuate(self, document: Document, job: Job) -> Patch:
        """Restore punctuation where the source subtitles lack it."""
        from talkcue.punctuation.model import load_model, model_path
        from talkcue.punctuation.restoring import punctuate_document

        language = document.settings.language

        def load() -> "PunctuationModel | None":
            path = model_path(language)
            try:
                return load_model(path, job) if path else None
            except ModelRefused as error:
                job.notice(_("{cause} Punctuation goes by the sound alone.").format(cause=error))
                return None

        patch = punctuate_document(document, self._punctuation_models.get(language, load, job), job)
        return patch.based_on(document, document.cues(language), [Span(language)])

    def translate(self, document: Document, language: str, sentence_ids: Iterable[int], job: Job) -> Patch:
        """Translate the source sentences into the language, except those whose translation is a person's.

        Where machine translation is forbidden, this only fills in what the memory has.
        """
        from talkcue.translate.placement.project import fill_from_memory, translate_sentences

        settings, adapter = document.settings, self._memory_adapter
        memory = adapter.memory_for(settings.language, language, settings.client) if adapter else None
        if not settings.allows_machine_translation(language):
            return fill_from_memory(document, language, sentence_ids, memory) if memory else Patch()
        translator = self._sentence_translator(settings, language, job, adapter)
        return translate_sentences(document, language, sentence_ids, translator, job, memory=memory)

    def proofreader(self, source: str, target: str, job: Job, *, may_download: bool = True) -> "Proofreader":
        """Return what checks translations between the languages. It writes no text, and uses no server.

        If the sentence encoder cannot be had, a notice says so, and the other checks still run.
        """
        from talkcue.translate.proofreader import Proofreader

        entry, encoder = meaning_model(source, target), None
        if entry and (may_download or entry.id in self._encoders or is_at_hand(entry)):
            try:
                encoder = self._encoders.get(entry.id, partial(_load_encoder, entry, job), job)
            except TalkcueError as error:
                job.notice_once(
                    _("{cause} Translations are not checked for unrelated text.").format(cause=error)
                )
        make = partial(Proofreader, target, encoder, partial(self._scoring_if_ready, source, target))
        return self._proofreaders.get((source, target, encoder), make, job)

    def translator(self, source: str, target: str, job: Job, *, local: bool = False) -> "Translator":
        """Return a translator of text.

        `local` is for suggestions and checks, which a person waits for. It gives a quick model, and one on
        this machine even while a server is in use.
        """
        from talkcue.translate.loading import open_translator

        key = self._translator_key(source, target, local=local)
        if self._is_quick and not key.model:
            check_live_route(source, target)
        load = partial(open_translator, source, target, job, key.model, quick=key.quick)
        translator = self._translators.get(key, load, job)
        translator.announce(job)  # another job may have loaded it
        if self._is_quick and translator.models[-1].instruction_following:
            job.notice_once(_("The translator is a language model, and may fall far behind the speaker."))
        return translator

    def has_local_translator(self, source: str, target: str) -> bool:
        """Return whether `translator(source, target, local=True)` is loaded, or is chosen and at hand."""
        key = self._translator_key(source, target, local=True)
        return key in self._translators or key.model not in (None, self._translator)

    def _translator_key(self, source: str, target: str, *, local: bool) -> _TranslatorKey:
        """Return what tells translators apart. A pair without a quicker model has one for all its uses."""
        model = self._chosen_model(source, target, local=local)
        quick = (local or self._is_quick) and not model and _has_quicker_model(source, target)
        return _TranslatorKey(source, target, model, quick)

    def _chosen_model(
        self, source: str, target: str, *, local: bool = False
    ) -> "Server | str | CatalogueEntry | None":
        """Return what takes the place of the catalogue's models. `local` work starts no chosen download."""
        if named := (None if local else self._server()) or self._translator:
            return named
        entry = self._language_model()
        is_usable = entry and entry.knows(source, target) and (not local or is_at_hand(entry))
        return entry if is_usable else None

    def _scoring_if_ready(self, source: str, target: str) -> "TranslationScoring | None":
        """Return the scoring of the pair's own local model, unless that has to be downloaded or converted."""
        if not (self.has_local_translator(source, target) or _has_models_at_hand(source, target)):
            return None
        try:
            models = self.translator(source, target, Job(on_progress=_give_up), local=True).models
        except (Cancelled, TalkcueError):
            return None
        return models[0].scoring if len(models) == 1 else None

    def _recogniser_for(self, settings: Settings) -> "Recogniser":
        """Return the recogniser. If the recording cannot be read, raise TalkcueError at once."""
        from talkcue.recognition import recording
        from talkcue.text import identify

        recording.duration_ms(settings)
        identify.load_in_background()  # while the recogniser is imported, which leaves the other cores idle
        return self._recogniser

    @cached_property
    def _recogniser(self) -> "Recogniser":
        """There is only one, since it keeps the voices that it heard for `find_speakers`."""
        from talkcue.recognition.recogniser import Recogniser

        return Recogniser(self.speech_models)

    def _load_translators(self, settings: Settings, loader: Executor, job: Job) -> None:
        """Have `loader` load the translators that are on this computer, and get the others at once.

        A download that fails thus does not waste the wait for recognition. The loader reports nothing: if it
        fails, or finds a model that has yet to be converted, that is left to the translation.
        """
        for target in settings.machine_targets:
            uses_catalogue = not self._chosen_model(settings.language, target)
            if uses_catalogue and _has_models_at_hand(settings.language, target):
                loader.submit(self.translator, settings.language, target, Job(on_progress=_give_up))
            else:
                self._sentence_translator(settings, target, job)

    def _sentence_translator(
        self, settings: Settings, target: str, job: Job, memory_adapter: "MemoryAdapter | None" = None
    ) -> "SentenceTranslator":
        """Return a translator of the text or, if no model can be had for that, of the recording's speech."""
        try:
            translator = self.translator(settings.language, target, job)
        except NoModel:
            can_be_heard = base_language(settings.language) in recognised_languages() and is_reachable_file(
                settings.media
            )
            if base_language(settings.language) == PIVOT or not can_be_heard:
                raise
        else:
            return memory_adapter.adapt(translator, job, settings.client) if memory_adapter else translator
        from talkcue.translate.backends.speech import SpeechTranslator

        from_english = None if base_language(target) == PIVOT else self.translator(PIVOT, target, job)
        return SpeechTranslator(self.speech_models.speech_translator(settings.language, job), from_english)


def _has_models_at_hand(source: str, target: str) -> bool:
    """Return whether text can be translated between the languages without a download."""
    if not has_model(source, target):
        return False
    return all(any(map(is_at_hand, translators_for(*pair))) for pair in route(source, target))


def _has_quicker_model(source: str, target: str) -> bool:
    pairs = route(source, target) if has_model(source, target) else ()
    return any(entry.quicker for pair in pairs for entry in translators_for(*pair))


def _load_encoder(entry: CatalogueEntry, job: Job) -> "TextEncoder":
    if not is_at_hand(entry):
        job.notice_once(_("Talkcue needs another model to compare a translation's meaning with its source."))
    folder = fetch_model(entry, job)  # first, so that torch is not imported in vain
    from talkcue.translate.content.sentence_encoder import SentenceEncoder

    return SentenceEncoder(folder)


def _give_up(progress: Progress) -> None:
    raise Cancelled


@contextmanager
def _loader_thread() -> Iterator[Executor]:
    """Yield a thread for loading models. After an error or a cancel, it begins no further model."""
    with ThreadPoolExecutor(1, "translator loader") as loader:
        try:
            yield loader
        except BaseException:
            loader.shutdown(cancel_futures=True)
            raise


def _check_spoken(language: str, task: ModelTask = ModelTask.RECOGNITION) -> None:
    """Raise TalkcueError unless some model can do the task for speech in the language."""
    if not language:
        raise TalkcueError(_("The language of the recording has not been found yet."))
    known = languages_for(task)
    if base_language(language) not in known:
        message = _("Speech in {language} cannot be recognised: choose from {known}.")
        raise TalkcueError(message.format(language=languages.name(language), known=", ".join(sorted(known))))
