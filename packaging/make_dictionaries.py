"""Packs the spelling dictionaries that come with Talkcue, and writes their credits.

    python packaging/make_dictionaries.py

Run it on Debian 12. It fetches the pinned versions with `apt-get download`, which checks each against the
archive's signed checksums. The files are only renamed, and the same versions give the same archives.
"""

import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple
from zipfile import ZIP_LZMA, ZipFile, ZipInfo

from talkcue.text.dictionaries import BUNDLED_FOLDER


class Source(NamedTuple):
    package: str  # Debian's, without "hunspell-"
    version: str
    stem: str  # of its .dic and .aff files
    licence: str  # the one that Talkcue takes it under, where there is a choice
    files: str = ""  # what stands for it in a copyright file that covers many dictionaries
    credit: str = ""  # in place of that file, where the dictionary's own header says otherwise


LIBREOFFICE = "1:7.5.0-1"
BRITISH_CREDIT = "By David Bartlett, Andrew Brown and Marco A. G. Pinto. Released under the LGPL."
SOURCES = {
    "da-DK": Source("da", LIBREOFFICE, "da_DK", "LGPL-2.1", "da_DK/*"),
    "de-DE": Source("de-de-frami", LIBREOFFICE, "de_DE_frami", "GPL-3", "de/de_*_frami*"),
    "en-GB": Source("en-gb", LIBREOFFICE, "en_GB", "LGPL-3", credit=BRITISH_CREDIT),
    "en-US": Source("en-us", "1:2020.12.07-2", "en_US", "SCOWL's terms"),
    "es": Source("es", LIBREOFFICE, "es_ES", "LGPL-3", "es/*"),
    "fr": Source("fr-comprehensive", "1:7.0-1", "fr", "MPL-2.0"),
    "it": Source("it", LIBREOFFICE, "it_IT", "GPL-3", "it_IT/*"),
    "nl": Source("nl", "2:2.20.19-2", "nl", "BSD"),
    "pl": Source("pl", LIBREOFFICE, "pl_PL", "Apache-2.0", "pl_PL/*"),
    "pt-BR": Source("pt-br", LIBREOFFICE, "pt_BR", "LGPL-3", "pt_BR/*"),
    "pt-PT": Source("pt-pt", LIBREOFFICE, "pt_PT", "LGPL-2.1", "pt_PT/*"),
    "ro": Source("ro", LIBREOFFICE, "ro_RO", "LGPL-2.1", "ro/*"),
    "ru": Source("ru", LIBREOFFICE, "ru_RU", "BSD", "ru_RU/*"),
    "sv-SE": Source("sv", LIBREOFFICE, "sv_SE", "LGPL-3", "sv_SE/*"),
    "uk": Source("uk", LIBREOFFICE, "uk_UA", "LGPL-2.1", "uk_UA/*"),
}
COMMON_LICENCES = Path("/usr/share/common-licenses")
INTRODUCTION = """# Credits for the spelling dictionaries

`packaging/make_dictionaries.py` packs these Hunspell dictionaries, unchanged, from Debian's packages. Each
archive holds the dictionary as text, and `apt-get source PACKAGE=VERSION` fetches all that it was made from.
They are data, each under its own licence. `LICENSES.txt` has the texts that the notices below only name.
"""


def unpack(source: Source, folder: Path) -> None:
    subprocess.run(
        ["apt-get", "download", "-qq", f"hunspell-{source.package}={source.version}"], cwd=folder, check=True
    )
    subprocess.run(["dpkg", "--extract", *folder.glob("*.deb"), folder], check=True)


def pack(tag: str, dic_path: Path) -> None:
    with ZipFile(BUNDLED_FOLDER / f"{tag}.zip", "w") as archive:
        for suffix in (".aff", ".dic"):
            archive.writestr(ZipInfo(tag + suffix), dic_path.with_suffix(suffix).read_bytes(), ZIP_LZMA)


def credit(tag: str, source: Source, copyright_path: Path) -> str:
    notice = source.credit or copyright_path.read_text("utf-8")
    if source.files:
        [notice] = (part for part in notice.split("\n\n") if f"Files: dictionaries/{source.files}\n" in part)
    origin = f"From `hunspell-{source.package}` {source.version}, under {source.licence}."
    return f"## {tag}\n\n{origin}\n\n```\n{notice.strip()}\n```\n"


def main() -> None:
    BUNDLED_FOLDER.mkdir(exist_ok=True)
    credits = [INTRODUCTION]
    for tag, source in SOURCES.items():
        with tempfile.TemporaryDirectory() as folder:
            unpack(source, Path(folder))
            share = Path(folder, "usr", "share")
            pack(tag, share / "hunspell" / f"{source.stem}.dic")
            credits.append(credit(tag, source, share / "doc" / f"hunspell-{source.package}" / "copyright"))
    (BUNDLED_FOLDER / "CREDITS.md").write_text("\n".join(credits), "utf-8")
    names = sorted({source.licence for source in SOURCES.values()} - {"BSD", "SCOWL's terms"})
    texts = ((COMMON_LICENCES / name).read_text("utf-8") for name in names)
    (BUNDLED_FOLDER / "LICENSES.txt").write_text("\n\n".join(texts), "utf-8")


if __name__ == "__main__":
    main()
