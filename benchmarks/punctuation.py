"""Punctuation, on text and on the talks.

    python benchmarks/punctuation.py DATA text [--set tst2010] [--model FILE] [--translate]
    python benchmarks/punctuation.py DATA talks [--heard FILE]

`text` restores the bare English of DATA/ted/en-fr.SET and gives lower-case BLEU against the original.
`talks` fits the weights of talkcue.recognition.marks, and scores each talk with weights fitted on the others.
"""

import json
import pickle
import tempfile
import time
from pathlib import Path

import numpy as np
import sacrebleu
import torch
from yardstick import parser_for, scorer_of, talks_of

from talkcue.document.model import Settings
from talkcue.job import Job
from talkcue.punctuation.labels import Mark
from talkcue.punctuation.model import load_model, shipped_path
from talkcue.punctuation.restoring import punctuated_lines
from talkcue.recognition import marks, writing
from talkcue.text.words import parts

JOB = Job()
KINDS = {None: Mark.NONE, "comma": Mark.COMMA, "stop": Mark.STOP, "question": Mark.QUESTION}


def bleu(lines, references):
    return round(sacrebleu.corpus_bleu(lines, [references], lowercase=True).score, 2)


def bare(line):
    """Hyphens and apostrophes inside words are spelling, and stay."""
    return " ".join(filter(None, (parts(token)[1] for token in line.lower().split())))


def on_text(args, model):
    english, french = (
        (args.data / f"ted/en-fr.{args.set}.{code}.txt").read_text("utf-8").splitlines()[:: args.every]
        for code in ("en", "fr")
    )
    lines = [bare(line) for line in english]
    started = time.process_time()
    restored = punctuated_lines(lines, model, JOB)
    results = {
        "words_a_second_on_one_core": round(len(" ".join(lines).split()) / (time.process_time() - started)),
        "final_stop_only": bleu([line + "." for line in lines], english),
        "restored": bleu(restored, english),
    }
    if args.translate:
        from talkcue.translate.loading import open_translator

        translator = open_translator("en", "fr", JOB)
        for name, source in (("original", english), ("restored", restored)):
            results[f"french_from_{name}"] = bleu([r.text for r in translator.translate(source, JOB)], french)
    return results


def recognised(args):
    if args.heard and args.heard.exists():
        return pickle.loads(args.heard.read_bytes())
    from talkcue.recognition.devices import Devices

    devices = Devices("auto")
    talks = {p.stem: list(devices.passages(Settings(media=str(p)), 0, None, JOB)) for p in talks_of(args)}
    if args.heard:
        args.heard.write_bytes(pickle.dumps(talks))
    return talks


def written(passages, model):
    writer = writing.Writer("en", model)
    given = [writer.sentences(passage.words, passage.until_ms) for passage in passages]
    words = (word for some in (*given, writer.sentences((), None)) for sentence in some for word in sentence)
    return [word for word in words if not word.hidden]


def examples(passages, reference, model, scorer):
    """The features and the reference's mark for each word that was recognised."""
    seen = []
    writing.mark_scores = lambda *given: seen.append(marks.features(*given)) or marks.mark_scores(*given)
    heard = [word for passage in passages for word in passage.words]
    words = [word.text for word in writing.Writer("en", model).draft(heard) if not word.hidden]
    writing.mark_scores = marks.mark_scores
    (ref, ref_word), (hyp, hyp_word) = scorer.spread(reference), scorer.spread(words)
    pairs = {
        hyp_word[h]: KINDS[scorer.mark(reference[ref_word[r]])]
        for kind, r, h in scorer.aligned(ref, hyp)
        if kind == "equal" and ref_word[r + 1 : r + 2] != [ref_word[r]]
    }
    return seen[0][list(pairs)], np.array(list(pairs.values()))


def fitted(talks):
    """By maximum likelihood, drawn back towards the lattice alone, since the talks hold few marks."""
    features, labels = (torch.tensor(np.concatenate(part)) for part in zip(*talks, strict=True))
    weights = torch.zeros(features.shape[-1], dtype=torch.float64, requires_grad=True)
    optimiser = torch.optim.LBFGS([weights], max_iter=60, line_search_fn="strong_wolfe")

    def loss():
        optimiser.zero_grad()
        value = torch.nn.functional.cross_entropy(features @ weights, labels) + 1e-4 * weights.square().sum()
        value.backward()
        return value

    optimiser.step(loss)
    shrunk = 0.7 * weights + 0.3 * torch.eye(len(weights))[0]
    return marks.Weights(*(round(weight, 2) for weight in shrunk.tolist()))


def on_talks(args, text_model):
    scorer, talks, results = scorer_of(args), recognised(args), {}
    for name, model in (("WITH_TEXT", text_model), ("WITHOUT_TEXT", None)):
        references = {talk: (args.data / f"talks/{talk}.en.txt").read_text("utf-8").split() for talk in talks}
        known = {talk: examples(talks[talk], references[talk], model, scorer) for talk in talks}
        with tempfile.TemporaryDirectory() as out:
            for talk, passages in talks.items():
                setattr(marks, name, fitted(known[other] for other in talks if other != talk))
                words = [
                    {"text": word.text, "start_ms": word.start_ms, "confidence": word.confidence}
                    for word in written(passages, model)
                ]
                Path(out, f"{talk}.json").write_text(json.dumps({"words": words}))
            scores = scorer.score_words(args.data / "talks", out)
        results[name] = {key: scores[key] for key in ("punctuation_f1", "case_accuracy", "wer")}
        results[name]["weights_from_all_talks"] = fitted(known.values())
    return results


if __name__ == "__main__":
    parser = parser_for(__doc__)
    parser.add_argument("part", choices=["text", "talks"])
    parser.add_argument("--set", default="tst2010")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take each Nth sentence")
    parser.add_argument("--model", type=Path, default=shipped_path("en"))
    parser.add_argument("--translate", action="store_true", help="also measure what the French loses")
    parser.add_argument("--heard", type=Path, metavar="FILE", help="keep the recognised talks here")
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    measure = on_text if arguments.part == "text" else on_talks
    print(json.dumps(measure(arguments, load_model(arguments.model, JOB))))
