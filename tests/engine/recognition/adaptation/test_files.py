import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from safetensors.numpy import load, save

from corrected_talks import MODEL, learnt_adaptation, recognised, write_adaptation
from talkcue.document.model import Settings
from talkcue.errors import TalkcueError
from talkcue.job import Job
from talkcue.recognition.adaptation.links import adaptation_of, with_adaptation, with_latest_adaptation
from talkcue.recognition.adaptation.storage import from_bytes, to_bytes
from talkcue.recognition.corrector import Corrector

PATH = Path("a.safetensors")
ADAPTATION = learnt_adaptation()
DATA = to_bytes(ADAPTATION)
VALUES = (
    st.none() | st.integers() | st.floats() | st.text(max_size=5) | st.lists(st.text(max_size=3), max_size=3)
)


def described(change):
    arrays = load(DATA)
    description = json.loads(arrays["adaptation"].tobytes())
    change(description)
    return save(arrays | {"adaptation": np.frombuffer(json.dumps(description).encode(), np.uint8)})


def is_refused_or_usable(data):
    try:
        adaptation = from_bytes(data, PATH)
    except TalkcueError as error:
        return str(PATH) in str(error)
    sentence = recognised("Inga saw the operating margins grow in healthcare.")
    [words] = Corrector((), adaptation, "en").correct([sentence], None, Job())
    return all(0 <= word.confidence <= 1 and word.text.strip() for word in words)


def test_a_file_gives_back_what_was_learnt():
    assert from_bytes(DATA, PATH) == ADAPTATION


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is not an adaptation"),
        (DATA[:-1], "incomplete"),
        (save({"weight": np.zeros(3)}), "is not an adaptation"),
        (described(lambda description: description.update(format=2)), "later Talkcue"),
        (described(lambda description: description.update(records={"a": 99})), "is damaged"),
    ],
    ids=range(5),
)
def test_a_bad_file_is_refused_with_its_cause(data, cause):
    with pytest.raises(TalkcueError, match=cause):
        from_bytes(data, PATH)


@given(st.lists(st.tuples(st.integers(0, len(DATA) - 1), st.integers(0, 255)), min_size=1, max_size=3))
def test_damaged_bytes_never_crash(damage):
    data = bytearray(DATA)
    for at, value in damage:
        data[at] = value
    assert is_refused_or_usable(bytes(data))


@settings(max_examples=60)
@given(st.data(), VALUES)
def test_any_value_in_the_description_is_refused_or_usable(data, value):
    def spoil(holder):
        key = data.draw(st.sampled_from(list(holder) if isinstance(holder, dict) else range(len(holder))))
        if holder[key] and isinstance(holder[key], dict | list) and data.draw(st.integers(0, 4)):
            spoil(holder[key])
        else:
            holder[key] = value

    assert is_refused_or_usable(described(spoil))


def test_a_project_finds_only_the_very_file_that_it_names(tmp_path):
    path, notices = write_adaptation(tmp_path / "own" / "a.safetensors"), []
    own = with_adaptation(Settings(media=str(tmp_path / "talk.mp4")), path)
    path.rename(tmp_path / path.name)
    write_adaptation(path, terms=())
    assert adaptation_of(own, MODEL, Job()).terms == ADAPTATION.terms
    (tmp_path / path.name).unlink()
    assert adaptation_of(own, MODEL, Job(on_notice=notices.append)) is None
    assert "a.safetensors is missing or has changed" in notices[0]
    assert adaptation_of(with_latest_adaptation(own), MODEL, Job()).terms == ()


def test_another_language_or_model_is_named(tmp_path):
    path, notices = write_adaptation(tmp_path / "a.safetensors"), []
    with pytest.raises(TalkcueError, match="is for English, not German"):
        with_adaptation(Settings("de"), path)
    undetected = with_adaptation(Settings(""), path)
    assert adaptation_of(replace(undetected, language="en-GB"), MODEL, Job())
    assert not adaptation_of(replace(undetected, language="de"), MODEL, Job(on_notice=notices.append))
    assert not adaptation_of(replace(undetected, language="en"), "other", Job(on_notice=notices.append))
    assert "not German" in notices[0] and "another speech model" in notices[1]
    with pytest.raises(TalkcueError, match="another speech model, maker/old"):
        with_adaptation(Settings(), write_adaptation(path, model="maker/old"))
