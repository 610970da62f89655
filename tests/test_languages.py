import pytest

from talkcue import languages
from talkcue.errors import TalkcueError


@pytest.mark.parametrize("text", ["fr", "FR", "fr-CA", "fr_FR", "fra", " French ", "français"])
def test_a_language_is_found_however_it_is_spelt(text):
    assert languages.parse(text) == "fr"


def test_an_unknown_language_is_named_in_the_error():
    with pytest.raises(TalkcueError, match="Klingon"):
        languages.parse("Klingon")


def test_language_in_a_file_name():
    names = ["talk.pt-BR.srt", "talk.zh-Hans.vtt", "it.srt", "talk.final.srt"]
    assert [languages.of_file(name) for name in names] == ["pt", "zh", None, None]
