"""The licences and credits of all that is bundled, as one text."""

import re
import sys
import sysconfig
from collections.abc import Iterator
from importlib.metadata import Distribution, distribution
from pathlib import Path

from installers.audit import Inventory
from installers.licensing import licence_of
from installers.release import HERE, ROOT

_NOTICE = re.compile(r"(?!.*\.pyc?$).*(licen[cs]e|copying|notice|credits)", re.IGNORECASE)


def text(inventory: Inventory) -> str:
    rule = "=" * 100
    return "".join(f"{rule}\n{title}\n{rule}\n\n{body.strip()}\n\n" for title, body in _sections(inventory))


def _sections(inventory: Inventory) -> Iterator[tuple[str, str]]:
    """Yield the title and the text of each notice."""
    yield "Talkcue", _read(ROOT / "docs" / "licences.md")
    yield "Native code in this build", inventory.listing()
    places = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    python = next(path for place in places for path in place.glob("LICENSE*.txt"))
    yield f"Python {sys.version.split()[0]}", _read(python)
    for library in [*inventory.libraries, distribution("pyinstaller")]:
        yield f"{library.name} {library.version}", terms(library)
    # Some libraries name the Apache License without bringing its text.
    for name in sorted({"Apache-2.0", *(name for each in inventory.files for name in each.notices)}):
        yield name, _read(HERE / "licences" / f"{name}.txt")


def terms(library: Distribution) -> str:
    """Return a library's licence, author and licence files."""
    about = library.metadata
    files = [file for file in library.files or () if _NOTICE.match(file.name) or "licenses" in file.parts]
    texts = dict.fromkeys(_read(Path(file.locate())) for file in files if file.suffix not in (".py", ".pyc"))
    if not texts and "\n" in about.get("License", ""):  # which then holds the whole text
        texts[about["License"]] = None
    facts = {
        "Licence": licence_of(library),
        "By": about.get("Author") or about.get("Author-email"),
        "Home": about.get("Home-page") or about.get("Project-URL", "").rpartition(" ")[2],
    }
    return "\n\n".join(["\n".join(f"{name}: {fact}" for name, fact in facts.items() if fact), *texts])


def _read(path: Path) -> str:
    return path.read_text("utf-8", "replace")
