import pytest

from scripted import Scripted
from talkcue.job import Job
from talkcue.translate.model import UNKNOWN
from talkcue.translate.sentence_translator import TranslationResult
from talkcue.translate.translator import Translator


def translate(text, *models):
    return Translator(models).translate([text], Job())[0]


@pytest.mark.parametrize("bad", ["", "Il y a 54 chats.", "Il y a 45 chats, chats, chats, chats."])
def test_a_faulty_best_gives_way_to_the_second_best(bad):
    assert translate("There are 45 cats.", Scripted({None: [bad, "Il y a 45 chats."]})) == TranslationResult(
        "Il y a 45 chats."
    )


def test_a_truncated_translation_is_retried_in_halves():
    first, second = "We walked all the way to the harbour,", "but the last boat had already left."
    model = Scripted(
        {
            None: ["Nous avons marché."],
            first: ["Nous avons marché jusqu'au port."],
            second: ["Mais le dernier bateau était parti."],
        }
    )
    assert translate(f"{first} {second}", model) == TranslationResult(
        "Nous avons marché jusqu'au port, mais le dernier bateau était parti."
    )


@pytest.mark.parametrize(
    ("output", "text", "flag"),
    [
        ("", "I have 45 cats.", "no translation"),
        ("J'ai 45 chats et et et et.", "J'ai 45 chats et.", "repeats"),
        ("J'ai 54 chats.", "J'ai 54 chats.", "the source has 45, and the translation 54"),
        (f"J'ai 45 ch{UNKNOWN}ts.", f"J'ai 45 ch{UNKNOWN}ts.", "cannot spell"),
    ],
)
def test_what_stays_faulty_is_flagged(output, text, flag):
    result = translate("I have 45 cats.", Scripted({"I have 45 cats": [output.rstrip(".")], None: [output]}))
    assert result.text == text
    assert flag in result.flags[0]
