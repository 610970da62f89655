"""What a stage that rewrites words does to the TED text, which subtitlers have already edited.

    python benchmarks/rewrites.py DATA STAGE [--language fr] [--bare] [--part odd] [--seed 2]

Such text should pass nearly untouched. This counts the changes, and prints the commonest and a random
sample in their context, to be read. Tune on the even passages and report on the odd ones.
"""

import itertools
import json
import random
import time
from argparse import ArgumentParser
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ted import ted_training_text
from yardstick import print_machine

from talkcue.document.house_style import HouseStyle
from talkcue.document.model import Settings
from talkcue.text.diff import changed_blocks
from talkcue.text.fluency import find_disfluencies
from talkcue.text.house_style import text_in_house_style
from talkcue.text.normalise import split_punctuation
from talkcue.text.numbers import written_forms
from talkcue.text.numbers.word_sequence import Rewrite
from talkcue.text.words import split_words

LANGUAGES = ("en", "fr", "de")
CONTEXT_WORDS = 6
PASSAGE_LINES = 100  # for files that do not mark where a talk ends


Stage = Callable[[Sequence[str], str], Iterator[Rewrite]]  # of a passage's words and its language


def rewrite_numbers(words: Sequence[str], language: str) -> Iterator[Rewrite]:
    return (rewrite for rewrite in written_forms(words, language) if rewrite.text != words[rewrite.start])


def drop_disfluencies(words: Sequence[str], language: str) -> Iterator[Rewrite]:
    start = 0
    for left_out, run in itertools.groupby(find_disfluencies(words, language)):
        end = start + len(list(run))
        if left_out:
            yield Rewrite(start, end, "")
        start = end


def restyle(style: HouseStyle, words: Sequence[str], language: str) -> Iterator[Rewrite]:
    """Each sentence is styled alone, as it is in a project."""
    ends = [at for at, word in enumerate(words, 1) if word.rstrip('"').endswith((".", "?", "!"))]
    for start, end in itertools.pairwise([0, *ends]):
        sentence = words[start:end]
        text = " ".join(sentence)
        styled_text = text_in_house_style(text, language, Settings(house_style=style))
        styled = words_of(styled_text, bare=False)
        for block in changed_blocks(sentence, styled) if styled_text != text else ():
            yield Rewrite(start + block.old.start, start + block.old.stop, " ".join(styled[block.new]))


STAGES: dict[str, Stage] = {
    "numbers": rewrite_numbers,
    "clean-read": drop_disfluencies,
    "american": partial(restyle, HouseStyle("american", "words", "word")),
    "british": partial(restyle, HouseStyle("british", "digits", "sign")),
}


class Change(NamedTuple):
    language: str
    before: str
    old: str
    new: str
    after: str

    @property
    def kind(self) -> tuple[str, ...]:
        """What the change is, apart from its context, case and punctuation."""
        return self.language, split_punctuation(self.old)[1].lower(), self.new.strip(".,;:?!\"'()«» ").lower()

    def __str__(self) -> str:
        return f"{self.language}  {self.before} [{self.old} → {self.new}] {self.after}"


def passages(data: Path, language: str) -> Iterator[str]:
    """Yield the text of each talk, or of each run of lines where talks are not marked."""
    if language == "en":
        yield from ted_training_text(data).split("\n\n")
    seen = set()
    for path in sorted(data.glob(f"ted/*.{language}.txt")):
        lines = [line for line in path.read_text("utf-8").splitlines() if line not in seen]
        seen.update(lines)  # the English of a test set is there once for each of its translations
        for start in range(0, len(lines), PASSAGE_LINES):
            yield "\n".join(lines[start : start + PASSAGE_LINES])
    for path in sorted(data.glob(f"ted-subtitles/*.{language}.srt")):
        blocks = path.read_text("utf-8-sig").strip().split("\n\n")
        yield "\n".join(line for block in blocks for line in block.splitlines()[2:])


def words_of(passage: str, bare: bool) -> list[str]:
    words = [word for _, word in split_words(passage)]
    if bare:
        return list(filter(None, (split_punctuation(word)[1].lower() for word in words)))
    return words


def changes_in(words: Sequence[str], language: str, stage: Stage) -> Iterator[Change]:
    for start, end, text in stage(words, language):
        before, after = words[max(start - CONTEXT_WORDS, 0) : start], words[end : end + CONTEXT_WORDS]
        yield Change(language, " ".join(before), " ".join(words[start:end]), text, " ".join(after))


def print_samples(changes: Sequence[Change], size: int, seed: int) -> None:
    rng = random.Random(seed)
    by_kind = defaultdict(list)
    for change in changes:
        by_kind[change.kind].append(change)
    print(f"The {size} commonest changes, each with one of its places:")
    for same in sorted(by_kind.values(), key=len, reverse=True)[:size]:
        print(f"{len(same):5}  {rng.choice(same)}")
    print(f"\n{size} changes at random:")
    for change in rng.sample(changes, min(size, len(changes))):
        print(f"       {change}")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the evaluation data, with `ted` and `ted-subtitles`")
    parser.add_argument("stage", choices=STAGES)
    parser.add_argument("--language", nargs="+", choices=LANGUAGES, default=LANGUAGES)
    parser.add_argument("--bare", action="store_true", help="in lower case and without punctuation")
    parser.add_argument("--part", choices=["all", "even", "odd"], default="all", help="which passages")
    parser.add_argument("--show", type=int, default=200, metavar="N", help="the size of each sample")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    print_machine()
    part = {"all": slice(None), "even": slice(0, None, 2), "odd": slice(1, None, 2)}[args.part]
    changes, word_counts, seconds = [], Counter(), 0.0
    for language in args.language:
        for passage in list(passages(args.data, language))[part]:
            words = words_of(passage, args.bare)
            word_counts[language] += len(words)
            started = time.process_time()
            changes += changes_in(words, language, STAGES[args.stage])
            seconds += time.process_time() - started
    print_samples(changes, args.show, args.seed)
    totals = {
        "words": word_counts,
        "changes": Counter(change.language for change in changes),
        "words_a_second": round(word_counts.total() / seconds),
    }
    print(json.dumps(totals))


if __name__ == "__main__":
    main()
