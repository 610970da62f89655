"""How often spelling is checked rightly: underlines in people's text, and planted slips that are caught.

An underline in TED's published text is counted as false, though some are names and a few are real errors.
A slip is one letter dropped, doubled, replaced or swapped with the next, in a word of four letters or more.
"""

import random
import re
import time
from collections import Counter

import psutil
from yardstick import parser_for

from talkcue.text.spelling import Speller, open_speller

TEXTS = {"de": "de-en.{}.de.txt", "fr": "en-fr.{}.fr.txt", "en": "en-fr.{}.en.txt"}
SLIPS = 2000
SUGGESTIONS = 100


def with_slip(word: str, letters: str, chance: random.Random) -> str:
    at = chance.randrange(1, len(word) - 1)
    before, letter, following, after = word[:at], word[at], word[at + 1], word[at + 2 :]
    slips = (following, letter * 2 + following, chance.choice(letters) + following, following + letter)
    return before + chance.choice(slips) + after


def report_underlines(speller: Speller, lines: list[str]) -> None:
    started = time.process_time()
    underlined = Counter(line[start:end] for line in lines for start, end in speller.find_misspellings(line))
    seconds, words = time.process_time() - started, sum(len(line.split()) for line in lines)
    print(
        f"  {1000 * underlined.total() / words:.1f} underlines in 1,000 words, of {words}, in {seconds:.2f} s"
    )
    print("  the commonest:", *(word for word, _count in underlined.most_common(15)))


def report_slips(speller: Speller, lines: list[str]) -> None:
    chance = random.Random(0)
    words = chance.sample(re.findall(r"(?<!\S)[^\W\d_]{4,}(?=[\s.,])", " ".join(lines)), SLIPS)
    letters = "".join(words).lower()
    slips = [(word, slip) for word in words if (slip := with_slip(word, letters, chance)) != word]
    caught = [(word, slip) for word, slip in slips if speller.find_misspellings(slip)]
    started = time.process_time()
    mended = sum(word in speller.suggestions(slip)[:3] for word, slip in caught[:SUGGESTIONS])
    each_ms = 1000 * (time.process_time() - started) / SUGGESTIONS
    print(f"  {len(caught) / len(slips):.1%} of {len(slips)} slips are caught")
    print(
        f"  {mended} of {SUGGESTIONS} have the word in the first three suggestions, at {each_ms:.0f} ms each"
    )


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--set", default="tst2010", choices=["dev2010", "tst2010"])
    args = parser.parse_args()
    for language, name in TEXTS.items():
        lines = (args.data / "ted" / name.format(args.set)).read_text("utf-8").splitlines()
        started, before = time.process_time(), psutil.Process().memory_info().rss
        speller = open_speller(language)
        assert speller
        megabytes = (psutil.Process().memory_info().rss - before) / 1e6
        print(f"{language}: loaded in {time.process_time() - started:.2f} s and {megabytes:.0f} MB")
        report_underlines(speller, lines)
        report_slips(speller, lines)


if __name__ == "__main__":
    main()
