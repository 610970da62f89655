"""Which licences may share one program with oneMKL and CUDA."""

import re
from importlib.metadata import Distribution

_FREE_TO_COMBINE = re.compile(
    r"\b(0?BSD|MIT|ISCL?|Apache|Zlib|PSF|CNRI-Python|CC0|BSL-1\.0|MPL|Unicode|bzip2|blessing|LGPL)(?:v\d)?\b"
    r"|Lesser General Public|Python Software Foundation|Mozilla Public",
    re.IGNORECASE,
)
_GPL = re.compile(r"(?<!L)GPL|(?<!Lesser )General Public", re.IGNORECASE)
_GPL_WITH_PERMISSION = (
    "GPL-3.0-or-later WITH GCC-exception-3.1",
    "LicenseRef-GPL-3.0-or-later-with-Talkcue-permission",
)
# What is not free, but may be handed out. The permission in LICENSE names the same makers.
_REDISTRIBUTABLE = ("LicenseRef-Intel", "LicenseRef-Microsoft", "LicenseRef-NVIDIA")
# Statements that are no expressions, with what they mean.
_MEANINGS = {"MIT + MPL 1.1/GPL 2.0/LGPL 2.1": "MIT AND MPL-1.1 OR MIT AND LGPL-2.1-or-later"}


def licence_of(library: Distribution) -> str:
    """Return the licence that a Python library names, as an SPDX expression if it gives one, or else ""."""
    about = library.metadata
    classes = [each.rpartition(" :: ")[2] for each in about.get_all("Classifier", ()) if "License ::" in each]
    first_line = about.get("License", "").strip().partition("\n")[0].removeprefix("UNKNOWN")
    if first_line in _MEANINGS:
        return _MEANINGS[first_line]
    statements = filter(None, [first_line, *classes])
    return about.get("License-Expression") or " AND ".join(dict.fromkeys(statements))


def objection_to(licence: str) -> str | None:
    """Return why code under this licence cannot be bundled, if it cannot. In doubt there is an objection."""
    choices = [licence] if "(" in licence else licence.split(" OR ")
    if any(all(map(_is_allowed, re.split(" AND | OR ", choice))) for choice in choices):
        return None
    if _GPL.search(licence):
        return f"is under the GPL alone ({licence})"
    return f"has a licence that is not known ({licence or 'none is named'})"


def _is_allowed(term: str) -> bool:
    if term in _GPL_WITH_PERMISSION or term.startswith(_REDISTRIBUTABLE):
        return True
    return bool(_FREE_TO_COMBINE.search(term)) and not _GPL.search(term)
