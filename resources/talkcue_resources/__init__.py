"""Data that ships with Talkcue: the model catalogue, rule profiles, icons and the sample talk."""

from pathlib import Path


def sample_talk() -> Path:
    """A one-minute talk in English. The words that it speaks are beside it, with the suffix `.txt`."""
    return Path(__file__).parent / "sample" / "sample-talk.mp4"
