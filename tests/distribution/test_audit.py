"""The build refuses a bundle that may not be handed out."""

import tomllib
from importlib.metadata import Distribution, distribution
from pathlib import Path

import pytest
from installers import audit, contents
from installers.licensing import licence_of, objection_to
from installers.release import HERE, ROOT

LGPL_FFMPEG = b"libavutil license: LGPL version 2.1 or later\0FFmpeg version 8.1.2\0--enable-libdav1d\0"


@pytest.fixture
def check(tmp_path):
    def check(contents_by_place, libraries=(), is_cuda=False):
        files = {place: tmp_path / str(number) for number, place in enumerate(contents_by_place)}
        for place, content in contents_by_place.items():
            files[place].write_bytes(b"\x7fELF" + content)
        return audit.checked_inventory(files, libraries, is_cuda=is_cuda)

    return check


def library(folder, name, *fields, files=("code.py",)):
    (about := folder / f"{name}-1.dist-info").mkdir()
    (about / "METADATA").write_text("\n".join([f"Name: {name}", "Version: 1", *fields, ""]))
    (about / "RECORD").write_text("".join(f"{file},,\n" for file in (f"{about.name}/METADATA", *files)))
    for file in files:
        (folder / file).touch()
    return Distribution.at(about)


def test_the_listing_names_each_licence_and_the_exact_source(check, tmp_path):
    kit = library(tmp_path, "kit", "License-Expression: MIT", files=["kit.abi3.so"])
    inventory = check({"av.libs/libavutil-1a.so.60": LGPL_FFMPEG, "kit.abi3.so": b""}, [kit])
    assert inventory.archives() == ["https://ffmpeg.org/releases/ffmpeg-8.1.2.tar.xz"]
    assert "FFmpeg: LGPL-2.1-or-later" in inventory.listing() and "kit's modules: MIT" in inventory.listing()


@pytest.mark.parametrize(
    ("place", "content", "cause"),
    [
        ("av.libs/libx264-3d1f.so.165", b"", "GPL alone"),
        ("av/.dylibs/libx265.217.dylib", b"", "GPL alone"),
        ("python3.11/lib-dynload/readline.cpython-311-x86_64-linux-gnu.so", b"", "GPL alone"),
        ("PySide6/Qt/lib/libQt6VirtualKeyboard.so.6", b"", "not known"),
        ("PySide6/Qt6Quick3D.dll", b"", "not known"),
        ("PySide6/Qt/lib/QtCharts.framework/Versions/A/QtCharts", b"", "not known"),
        ("_sounddevice_data/portaudio-binaries/libportaudio64bit-asio.dll", b"", "not known"),
        ("stray.abi3.so", b"", "not known"),
        ("av.libs/avutil-60-3f.dll", b"libavutil license: GPL version 2 or later\0", "as GPL version 2"),
        ("PySide6/avcodec-63.dll", b"libavcodec license: nonfree and unredistributable\0", "as nonfree"),
        ("av.libs/libswscale-31.so.9", b"", "licence as nothing"),
        ("av.libs/libavutil-1a.so.60", LGPL_FFMPEG + b"--enable-libx264 ", "built with --enable-libx264"),
        ("ctranslate2/cudnn64_9.dll", b"", "CPU variant"),
        ("torch/lib/libtorch_cuda.so", b"", "CPU variant"),
    ],
)
def test_a_file_that_may_not_be_handed_out_stops_the_build(check, place, content, cause):
    with pytest.raises(SystemExit, match=cause) as stop:
        check({place: content})
    assert place in str(stop.value)


def test_cuda_is_allowed_only_in_its_variant(check, tmp_path):
    cublas = library(tmp_path, "nvidia-cublas-cu12", "License: NVIDIA Proprietary Software")
    assert "libcublas.so.12" in check({"nvidia/cublas/lib/libcublas.so.12": b""}, [cublas], True).listing()
    with pytest.raises(SystemExit, match="nvidia-cublas-cu12 belongs to CUDA"):
        check({}, [cublas])


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        (["License-Expression: GPL-3.0-or-later"], "GPL alone"),
        (["License-Expression: MIT AND AGPL-3.0-only"], "GPL alone"),
        (["License-Expression: (MIT OR ISC) AND GPL-2.0-only"], "GPL alone"),
        (["License: MIT", "Classifier: License :: OSI Approved :: GNU General Public License"], "GPL alone"),
        (["License: Limited to Mitchell's friends"], "not known"),
        (["License: UNKNOWN"], "none is named"),
    ],
)
def test_a_python_library_that_may_not_be_handed_out_stops_the_build(check, tmp_path, fields, cause):
    with pytest.raises(SystemExit, match=f"kit .*{cause}"):
        check({}, [library(tmp_path, "kit", *fields)])


def test_a_library_with_no_files_needs_no_licence(check, tmp_path):
    assert check({}, [library(tmp_path, "kit", files=())]).libraries == []


@pytest.mark.slow
def test_no_library_that_talkcue_requires_is_under_the_gpl_alone():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    assert objection_to(project["license"]) is None
    libraries = [each for each in contents.needed_for(project["dependencies"]) if not audit.is_for_cuda(each)]
    assert len(libraries) > 40
    assert {each.name: why for each in libraries if (why := objection_to(licence_of(each)))} == {}


@pytest.mark.slow
def test_the_ffmpeg_in_the_wheel_that_pyav_publishes_is_refused():
    pyav = distribution("av")
    if pyav.version.endswith("+lgpl"):
        pytest.skip("needs PyAV's own wheel")
    with pytest.raises(SystemExit, match="built with --enable-libx26"):
        audit.checked_inventory(
            {file.as_posix(): Path(file.locate()) for file in pyav.files}, [], is_cuda=False
        )


def test_each_notice_is_there_and_belongs_to_a_component():
    named = {name for component in audit.COMPONENTS for name in component.notices}
    assert {path.stem for path in (HERE / "licences").iterdir()} == named | {"Apache-2.0"}
