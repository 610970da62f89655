"""Which of a task's models is used, and which are asked of the hub."""

import pytest

from talkcue.models import catalogue, fallback
from talkcue.models.catalogue import CatalogueEntry
from talkcue.models.download import HubUnreachable, ModelRefused
from talkcue.models.fallback import InvalidModel, NoneUsable, open_best
from talkcue.models.hub.refusals import note_refusal


@pytest.fixture
def choose(tmp_path, monkeypatch):
    monkeypatch.setenv("TALKCUE_CACHE", str(tmp_path))

    def choose(at_hand="", first_elsewhere="", **failures):
        """Return the models a, b and c in the order that they were tried, and why the last was chosen."""
        tried = []

        def open_model(entry):
            tried.append(entry.id)
            if entry.id in failures:
                raise failures[entry.id](f"Not {entry.id}.")

        monkeypatch.setattr(fallback, "is_at_hand", lambda entry: entry.id in at_hand)
        monkeypatch.setattr(fallback, "is_first_choice", lambda entry: entry.id in first_elsewhere)
        opened = open_best([CatalogueEntry(name) for name in "abc"], open_model)
        assert opened.entry.id == tried[-1]
        return "".join(tried), opened.fallback_reason

    return choose


def test_the_best_at_hand_is_used_and_nothing_else_is_asked_for(choose):
    assert choose() == choose("abc") == ("a", "")
    assert choose("bc")[0] == "b"
    tried, why = choose("c")
    assert tried == "c" and "download a`" in why


def test_an_old_refusal_does_not_keep_the_best_from_being_asked_for(choose):
    note_refusal("a", "main")
    assert choose() == ("a", "")


def test_a_refused_or_invalid_model_gives_way(choose):
    tried, why = choose(a=ModelRefused, b=InvalidModel)
    assert tried == "abc" and why.startswith("Not a. To get the better one")
    assert choose("a", a=InvalidModel) == ("ab", "Not a.")
    assert choose("c", c=InvalidModel) == ("ca", "")
    with pytest.raises(NoneUsable, match="Not a"):
        choose(a=ModelRefused, b=ModelRefused, c=InvalidModel)


def test_a_model_that_is_here_for_another_task_waits_for_a_refusal(choose):
    assert choose("b", first_elsewhere="b") == ("a", "")
    note_refusal("a", "main")
    assert choose("b", first_elsewhere="b")[0] == "b"


@pytest.mark.parametrize(
    ("at_hand", "refused", "for_files", "for_live_captions"),
    [
        ("", "", "opus-mt-en-de", "opus-mt-en-de"),
        ("t5-small", "", "opus-mt-en-de", "t5-small"),
        ("t5-small", "opus-mt-en-de", "t5-base", "t5-small"),
        ("t5-small", "opus-mt-en-de t5-base", "t5-small", "t5-small"),
        ("t5-base", "opus-mt-en-de", "t5-base", "t5-small"),
        ("t5-base", "t5-small", "t5-base", "t5-base"),
        ("t5-base t5-small", "", "t5-base", "t5-small"),
        ("opus-mt-en-de t5-base t5-small", "", "opus-mt-en-de", "opus-mt-en-de"),
    ],
)
def test_neither_t5_takes_the_others_work_just_because_it_is_at_hand(
    monkeypatch, at_hand, refused, for_files, for_live_captions
):
    monkeypatch.delenv("TALKCUE_T5")
    monkeypatch.setattr(fallback, "is_at_hand", lambda entry: entry.short_name in at_hand)
    monkeypatch.setattr(fallback, "was_refused", lambda model, revision: model.split("/")[1] in refused)
    ranking = catalogue.translators_for("en", "de")
    assert fallback.in_order_of_use(ranking)[0].short_name == for_files
    assert fallback.in_order_of_use(catalogue.quicker_first(ranking))[0].short_name == for_live_captions


def test_a_network_failure_gives_way_only_to_a_model_at_hand(choose):
    assert choose("c", first_elsewhere="c", a=HubUnreachable)[0] == "ac"
    with pytest.raises(HubUnreachable):
        choose(a=HubUnreachable)
