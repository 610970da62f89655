"""Makes the sample project: the sample talk as Talkcue recognises it and translates it into French.

    python packaging/make_sample_project.py

Nothing in it is corrected, so that a new user finds real doubts to settle. Run this again when recognition or
the project's format changes.
"""

import contextlib
from dataclasses import replace

from talkcue.document import storage
from talkcue.document.model import Settings
from talkcue.pipeline import Engine
from talkcue_app.cli.console import console_job
from talkcue_resources import sample_project, sample_talk


def main() -> None:
    document = Engine("cpu").subtitle(Settings("en", ("fr",), media=str(sample_talk())), console_job())
    # A bare name is found beside the project, wherever that is installed.
    settings = replace(document.settings, media=sample_talk().name)
    with contextlib.chdir(sample_project().parent):
        storage.save(document.updated({settings.id: settings}), sample_project())


if __name__ == "__main__":
    main()
