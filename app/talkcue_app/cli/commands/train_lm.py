"""Runs `talkcue train lm`."""

import json
import sys
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from talkcue import languages
from talkcue.errors import TalkcueError
from talkcue.files.text import read_text
from talkcue.i18n import _, number
from talkcue.job import Job
from talkcue.limits import MAX_TRAINING_CHARACTERS
from talkcue.lm.arpa import SUFFIX, arpa_lines, parse_arpa
from talkcue.lm.corpus import read_sentences
from talkcue.lm.interpolation import fit_weights, interpolate
from talkcue.lm.kneser_ney import estimate
from talkcue.lm.model import NgramModel, SentenceWords, words_in
from talkcue.lm.selection import rank_sentences, take_words
from talkcue.system.privacy import most_private
from talkcue_app.cli.console import clear_progress, console_job, say
from talkcue_app.cli.output_files import OutputFile


def run(args: Namespace) -> int:
    if not (args.output or args.test):
        raise TalkcueError(_("Say where to write the model with -o, or what to test it on with --test."))
    if args.words is not None and not (args.like and args.words > 0):
        raise TalkcueError(_("--words takes a number above 0, and needs --like to choose by."))
    output = OutputFile(args.output, args.force) if args.output else None

    job = console_job()
    like = _read_sentences([args.like], args, job) if args.like else []
    test = _read_sentences([args.test], args, job) if args.test else []
    model = _mix(_components(args, like, job), like, job)
    if output:
        output.write_lines(arpa_lines(model), made_from=most_private(args.texts))
        say(_("Wrote {path}").format(path=output.path))
    if test:
        result = model.perplexity(test)
        figures = {"perplexity": round(result.value, 2), "words": result.words, "unknown": result.unknown}
        clear_progress()
        print(json.dumps(figures))
    return output.exit_status if output else 0


def _components(args: Namespace, like: Sequence[SentenceWords], job: Job) -> list[tuple[str, NgramModel]]:
    """Return the models to mix, with their names: each ARPA file, and one model of all the other files."""
    arpa_files = [path for path in args.texts if path.suffix.lower() == SUFFIX]
    components = [
        (path.name, parse_arpa(read_text(path, args.encoding, job.notice), str(path))) for path in arpa_files
    ]
    sentences = _read_sentences([path for path in args.texts if path not in arpa_files], args, job)
    if sentences:
        if args.words:
            job.progress(_("Choosing sentences"))
            sentences = take_words(rank_sentences(sentences, like), args.words)
        job.progress(_("Estimating the model"))
        components.append((_("the text"), estimate(sentences, args.order)))
    return components


def _mix(components: Sequence[tuple[str, NgramModel]], like: Sequence[SentenceWords], job: Job) -> NgramModel:
    models = [model for _name, model in components]
    if len(models) == 1:
        return models[0]
    job.progress(_("Mixing the models"))
    weights = fit_weights(models, like)
    for (name, _model), weight in zip(components, weights, strict=True):
        say(_("Weight of {name}: {weight}").format(name=name, weight=number(weight, 3)))
    return interpolate(models, weights)


def _read_sentences(paths: Sequence[Path], args: Namespace, job: Job) -> list[SentenceWords]:
    """Return the files' sentences as lower-case words, which are interned to save memory."""
    language = languages.parse(args.language)
    lines: list[str] = []
    for path in paths:
        characters_read = sum(map(len, lines))
        lines += read_sentences(path, language, job, args.encoding, MAX_TRAINING_CHARACTERS, characters_read)
    return [tuple(map(sys.intern, words_in(line.lower()))) for line in lines]
