import json

import pytest

from editor_talk import rules_of, talk
from named_talk import named_talk
from talkcue.doubts.names import names_in
from talkcue.review.queue import ReviewQueue
from talkcue.subtitles.export import render


def variants_in(lines, doubted=()):
    document = named_talk([(line, "Ja.") for line in lines], dict.fromkeys(doubted, 0.4))
    return [sorted(text for text, _count in name.variants()) for name in names_in(document)]


@pytest.mark.parametrize(
    ("lines", "doubted", "expected"),
    [
        (["Ask Kalla, or Kalla.", "Kalla's here.", "Ask Kala."], ["Kala."], [["Kala", "Kalla", "Kalla's"]]),
        (["We like Slovakia and Slovenia."], [], [["Slovakia"], ["Slovenia"]]),
        (["Ask Daniel or Daniela."], [], [["Daniel"], ["Daniela"]]),
        (["In Burkina Faso.", "In Bikina Faso."], ["Bikina"], [["Bikina Faso", "Burkina Faso"]]),
        (
            ["Ask Perzivolsky.", "Ask Persia Volski."],
            ["Persia", "Volski."],
            [["Persia Volski", "Perzivolsky"]],
        ),
        (["Well, I'm sure it can't honour a well-known colour.", "Rivers don't."], [], []),
    ],
)
def test_the_forms_of_one_name_come_together_and_other_names_stay_apart(lines, doubted, expected):
    assert variants_in(lines, doubted) == expected


def test_a_name_that_was_heard_with_confidence_still_has_a_stop():
    document = named_talk([("So said Vygotski.", "Ja.")] * 5)
    [stop] = ReviewQueue.of(document, rules_of(document)).stops
    assert (stop.place_count, stop.is_worthwhile) == (5, True)


@pytest.mark.parametrize("document", [named_talk(), talk(gap=True)])
def test_the_json_lists_the_queues_stops_about_words_with_all_their_places(document):
    stops = [
        stop for stop in ReviewQueue.of(document, rules_of(document)).stops if stop.is_about_spoken_words
    ]
    exported = json.loads(render(document, "en", "json"))
    starts = {word.id: word.start_ms for cue in document.cues("en") for word in cue.words}
    assert [(each["kind"], each["spans"][0][0], len(each["spans"])) for each in exported["review"]] == [
        (stop.reason.name.lower(), starts[stop.words[0]], stop.place_count) for stop in stops
    ]
    assert stops and "review" not in json.loads(render(document, document.settings.targets[0], "json"))
