"""PyInstaller's recipe. `make_installer.py` runs it."""

import re
import sys
from importlib.metadata import distribution
from pathlib import Path

sys.path.insert(0, str(Path(SPECPATH).parent))
from installers import audit, contents, linux, macos, notices
from installers.release import HERE, NOTICES, ROOT, SOURCE_LIST

work, talkcue = Path(workpath).parent, distribution("talkcue")
compiled = work / "compiled"
UNUSED_QT = re.compile(
    r"PySide6.*(pdf|virtualkeyboard|eglfs|linuxfb|vnc|minimalegl|vkkhr|/generic/|opengl32sw)", re.IGNORECASE
)

analysis = Analysis(
    [str(HERE / "start.py")],
    datas=[
        (str(source), str(place.parent))
        for library in contents.copied_libraries()
        for place, source in contents.files_of(library, compiled)
    ],
    hiddenimports=contents.traced(),
    excludes=contents.untraced(),
)
if sys.platform == "linux":
    analysis.exclude_system_libraries(linux.BUNDLED_LIBRARIES)

# Added after the analysis, which a change to Talkcue alone then need not repeat.
ours = [*contents.files_of(talkcue, compiled), ("LICENSE.txt", ROOT / "LICENSE")]
files = [
    *((str(place), str(source), "DATA") for place, source in ours),
    *(
        (place, source, kind)
        for place, source, kind in analysis.binaries + analysis.datas
        if not UNUSED_QT.match(Path(source if kind == "SYMLINK" else place).as_posix())
    ),
]

inventory = audit.checked_inventory(
    {Path(place).as_posix(): Path(source) for place, source, kind in files if kind != "SYMLINK"},
    contents.required(),
    is_cuda=work.name != "cpu",
)
print(inventory.listing())
(work / NOTICES).write_text(notices.text(inventory), "utf-8")
(work / SOURCE_LIST).write_text("".join(f"{url}\n" for url in inventory.archives()), "utf-8", newline="\n")
files.append((NOTICES, str(work / NOTICES), "DATA"))
modules = PYZ(analysis.pure)


def program(name, **options):
    # UTF-8 mode, because a launcher or a service may set no locale.
    scripts = [*analysis.scripts, ("X utf8", None, "OPTION")]
    return EXE(modules, scripts, exclude_binaries=True, name=name, upx=False, **options)


if sys.platform == "win32":
    icon = str(work / "talkcue.ico")
    COLLECT(
        program("talkcue", icon=icon), program("talkcue-window", icon=icon, console=False), files, name="talkcue"
    )
elif sys.platform == "darwin":
    files += [(place, str(source), "DATA") for place, source in macos.TRANSLATIONS.items()]
    signing = {"codesign_identity": macos.identity(), "entitlements_file": str(macos.ENTITLEMENTS)}
    BUNDLE(
        COLLECT(program("talkcue", console=False, **signing), files, name="talkcue"),
        name="Talkcue.app",
        icon=str(work / "talkcue.icns"),
        bundle_identifier=macos.IDENTIFIER,
        version=talkcue.version,
        info_plist=macos.INFO,
    )
else:
    COLLECT(program("talkcue"), files, name="talkcue")
