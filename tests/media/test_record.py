"""Records from a PulseAudio server of the test's own. PortAudio lists devices once, so in a child."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from types import SimpleNamespace

import pytest

from talkcue.job import Job
from talkcue.media.decode import probe
from talkcue.media.match import match_audio
from talkcue_resources import sample_talk

pytestmark = pytest.mark.skipif(not shutil.which("pulseaudio"), reason="needs PulseAudio")

RECORD = """
import sys, time
from pathlib import Path
from talkcue.errors import TalkcueError
from talkcue.media.record import Recorder
try:
    recorder, level = Recorder(Path(sys.argv[1]), *sys.argv[3:]), 0
    print("started", flush=True)
    while recorder.duration_ms < int(sys.argv[2]) and not recorder.problem:
        level = max(level, recorder.level)
        time.sleep(0.05)
    recorder.stop()
    print(recorder.problem or level)
except TalkcueError as error:
    print(error)
"""


@pytest.fixture
def studio(tmp_path):
    speech, take, started = tmp_path / "speech.wav", tmp_path / "take.wav", []
    subprocess.run(["ffmpeg", "-v", "error", "-i", sample_talk(), "-t", "20", speech], check=True)
    with tempfile.TemporaryDirectory() as folder:  # a socket's path must be short
        env = os.environ | {
            "PULSE_SERVER": f"unix:{folder}/native",
            "HOME": folder,
            "XDG_RUNTIME_DIR": folder,
        }

        def start(*command):
            started.append(subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True))
            return started[-1]

        def record(ms, *device, speaking=True):
            recorder = start(sys.executable, "-c", RECORD, take, str(ms), *device)
            if speaking:
                assert recorder.stdout.readline() == "started\n"
                start("paplay", "-d", "stage", speech)
            return recorder

        modules = [
            f"module-native-protocol-unix socket={folder}/native auth-anonymous=1",
            "module-null-sink sink_name=stage rate=48000 channels=1 norewinds=1",
            "module-remap-source master=stage.monitor source_name=mic",
        ]
        server = start("pulseaudio", "-n", "--exit-idle-time=-1", *(f"--load={module}" for module in modules))
        try:
            while start("pactl", "set-default-source", "mic").wait():
                assert server.poll() is None
                time.sleep(0.1)
            yield SimpleNamespace(record=record, server=server, take=take)
        finally:
            for process in reversed(started):
                process.kill()
                process.communicate()


def heard_ms(take):
    return sum(passage.duration_ms for passage in match_audio(sample_talk(), take, Job()).passages)


def test_records_what_the_microphone_hears_and_shows_its_level(studio):
    level = float(studio.record(4000).communicate(timeout=30)[0])
    assert 0.7 < level <= 1 and heard_ms(studio.take) > 2000


def test_a_crash_leaves_the_recording_playable(studio):
    recorder = studio.record(60_000)
    time.sleep(4)
    recorder.kill()
    recorder.wait()
    assert probe(studio.take).duration_ms > 3000 and heard_ms(studio.take) > 2000


def test_an_unplugged_microphone_is_reported_and_the_recording_kept(studio):
    recorder = studio.record(60_000)
    time.sleep(3)
    studio.server.kill()
    assert "unplugged" in recorder.communicate(timeout=30)[0]
    assert heard_ms(studio.take) > 1000


@pytest.mark.parametrize(("device", "words"), [((), "only silence"), (("Lectern",), "not connected")])
def test_a_muted_or_missing_microphone_gets_one_sentence(studio, device, words):
    assert words in studio.record(500, *device, speaking=False).communicate(timeout=30)[0]
    assert not studio.take.exists()
