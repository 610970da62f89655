import pytest

from scripted import Scripted
from talkcue.document.flags import Flag, FlagKind
from talkcue.errors import Cancelled
from talkcue.job import Job
from talkcue.translate.model import Search
from talkcue.translate.sentence_translator import TranslationResult
from talkcue.translate.translator import Translator


def translate(text, *models):
    return Translator(models).translate([text], Job())[0]


@pytest.mark.models
def test_the_model_takes_a_prefix_and_returns_scored_tokens(french):
    [best] = french.models[0](["I like the red house."], Search(n_best=3, token_scores=True), ["La maison"])
    assert len({hypothesis.text for hypothesis in best}) == 3
    assert [hypothesis.score for hypothesis in best] == sorted((h.score for h in best), reverse=True)
    for hypothesis in best:
        assert hypothesis.text.startswith("La maison ")
        assert len(hypothesis.token_scores) == len(hypothesis.tokens)
        assert max(hypothesis.token_scores) <= 0


@pytest.mark.models
@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("It is Christmas in Haiti.", "Noël en Haïti"),
        ("Are you selfish?", "égoïste\u00a0?"),
        ("At the end, we left.", "À la fin"),
        ("This is a work of art.", "œuvre"),
        ("Zoë lives in São Paulo.", "Zoë vit à São Paulo"),
        ("If a < b, we stop.", "a < b"),
        ("At 5 p.m. we had 29,000 ducks.", "29\u00a0000"),
        ("No.", "Non."),
        ("- (Applause)", "- (Applaudissements)"),
        ("[door slams]", "[claquement de porte]"),
        ("[MUSIC]", "[MUSIQUE]"),
        ("♪ Good morning ♪", "♪ Bonjour ♪"),
    ],
)
def test_what_t5_gets_wrong_is_mended(french, source, expected):
    [result] = french.translate([source], Job())
    assert expected in result.text
    assert not result.flags


def test_pivoting_keeps_the_first_models_flags():
    into_english = Scripted({None: ["I have 54 cats."]}, "de", "en")
    result = translate("Ich habe 45 Katzen.", into_english, Scripted({"I have 54 cats.": ["J'ai 54 chats."]}))
    flag = Flag.of(FlagKind.NUMBER_CHANGED, numbers="45", others="54")
    assert result == TranslationResult("J'ai 54 chats.", (flag,))
    assert result.flags == ("Check the numbers: the source has 45, and the translation 54.",)


@pytest.mark.models
def test_translating_can_be_cancelled(french):
    job = Job()
    job.cancel()
    with pytest.raises(Cancelled):
        french.translate(["Hello."], job)
