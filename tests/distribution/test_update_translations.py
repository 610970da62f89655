"""The catalogues of translated messages are consistent, and compiled."""

import pytest
import update_translations as catalogues
from babel.messages import Catalog, Message

from talkcue import i18n

CATALOGUES = sorted(i18n.CATALOGUES.glob("*.po"))


@pytest.mark.parametrize("path", CATALOGUES, ids=lambda path: path.name)
def test_placeholders_and_mnemonics_agree_and_the_catalogue_is_compiled(path):
    catalogue = catalogues.read(path)
    assert len(catalogue) > 500
    assert [(m.id, fault) for m in catalogue if m.id for fault in catalogues.faults(m)] == []
    assert path.with_suffix(".mo").read_bytes() == catalogues.compiled(catalogue), "run ./dev translations"


@pytest.mark.parametrize("french", ["Écrit", "{chemin} écrit", "{path écrit", "{path} &écrit", "{path} %s"])
def test_a_faulty_translation_is_found(french):
    assert list(catalogues.faults(Message("Wrote {path}", french)))


def test_the_list_of_what_is_left_can_be_filled_in_and_read_back(tmp_path, capfd):
    catalogue = Catalog("fr")
    catalogue.mime_headers = catalogues.read(i18n.CATALOGUES / "fr.po").mime_headers
    catalogue.add(("{count} cue", "{count} cues"), ("", ""))
    catalogues._print_what_is_left("fr.po", catalogue)
    todo = tmp_path / "todo.po"
    todo.write_text(capfd.readouterr().out.replace('] ""', '] "{count} ST"'), "utf-8")
    assert catalogues.read(todo)["{count} cue"].string == ("{count} ST", "{count} ST")
