"""PyAV's wheel with our FFmpeg. Compiling takes minutes, so the release workflow does that."""

import hashlib
import re
import subprocess
import sys
from dataclasses import replace

import pytest
from installers.ffmpeg import wheel
from installers.ffmpeg.sources import PYAV_VERSION, SOURCES
from installers.release import ROOT

ABOUT = f"av-{PYAV_VERSION}.dist-info"
AVUTIL = "libavutil-cba1.so.60.26.103"


@pytest.fixture
def tree(tmp_path):
    """An unpacked wheel like PyAV's own."""
    files = {
        "av/__init__.py": "",
        f"av.libs/{AVUTIL}": f"FFmpeg version {SOURCES['FFmpeg'].version}",
        "av.libs/libdav1d-8996.so.7": "",
        "av.libs/libx264-3d1f.so.165": "",
        f"{ABOUT}/METADATA": f"Metadata-Version: 2.4\nName: av\nVersion: {PYAV_VERSION}\n",
        f"{ABOUT}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: py3-none-any\n",
        f"{ABOUT}/RECORD": "",
    }
    for name, text in files.items():
        (path := tmp_path / "tree" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    return tmp_path / "tree"


@pytest.mark.slow
def test_pip_installs_the_wheel_with_only_our_libraries(tree, tmp_path):
    assert wheel.ffmpeg_file_names(tree) == {"avutil": AVUTIL}
    (ours := tmp_path / AVUTIL).write_text("ours")
    wheel.replace_libraries(tree, [ours], {"FFmpeg/COPYING": ours})
    wheel.pack(tree, path := tmp_path / f"av-{wheel.VERSION}-py3-none-any.whl")
    site = tmp_path / "site"
    subprocess.run([sys.executable, "-m", "pip", "install", "--no-index", "--target", site, path], check=True)
    assert {file.name: file.read_text() for file in (site / "av.libs").iterdir()} == {AVUTIL: "ours"}
    assert (site / f"av-{wheel.VERSION}.dist-info/licenses/FFmpeg/COPYING").exists()


def test_a_wheel_made_for_another_branch_of_ffmpeg_is_refused(tree):
    (tree / "av.libs" / AVUTIL).write_text("FFmpeg version 80.1.0")
    with pytest.raises(SystemExit, match="was not made for FFmpeg"):
        wheel.ffmpeg_file_names(tree)


def test_a_source_is_taken_only_with_its_digest(tmp_path):
    (published := tmp_path / "kit.tar").write_bytes(b"changed")
    source = replace(SOURCES["dav1d"], url=published.as_uri(), sha256=[hashlib.sha256(b"code").hexdigest()])
    with pytest.raises(SystemExit, match="does not have the digest"):
        source.archive(tmp_path / "sources")
    (copy := tmp_path / "sources" / "any name").write_bytes(b"code")
    assert source.archive(tmp_path / "sources") == copy


def test_the_installers_take_a_pinned_version_of_pyav():
    assert PYAV_VERSION in re.findall(
        r"^av==(\S+)", (ROOT / "constraints.txt").read_text("utf-8"), re.MULTILINE
    )
