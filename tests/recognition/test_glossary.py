import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from talkcue.document.model import Rendering, SoundsLike
from talkcue.errors import TalkcueError
from talkcue.recognition.glossary import Entry, Glossary, tidied


@pytest.mark.parametrize(
    "text",
    [
        "botel\nČeské Budějovice\n",
        "\ufeff# names\r\n\r\n botel \r\nČeské\u00a0Budějovice\r\nbotel",
        "botel,bateau-hôtel\nČeské Budějovice\n",
        'Term;Translation\n"botel";"bateau, hôtel"\nČeské Budějovice;\n;\n',
        "sep=;\nMy glossary;\n\nEnglish;French\nbotel;x\nČeské Budějovice;y\n",
        "\tbotel\tx\n\tČeské Budějovice\ty\n",
        "id,term\n1,botel\n2,Čes" + "ke\u0301 Budějovice\n",
        "botel = botel\nČeské Budějovice\n",
    ],
)
def test_glossaries_as_people_save_them(tmp_path, text):
    (tmp_path / "g.csv").write_bytes(text.encode())
    assert Glossary.read(tmp_path / "g.csv").terms == ("botel", "České Budějovice")


def test_prose_is_refused(tmp_path):
    (tmp_path / "g.txt").write_text("word " * 100)
    with pytest.raises(TalkcueError, match="not a list of terms"):
        Glossary.read(tmp_path / "g.txt")


def read(tmp_path, text, languages=("en", "fr", "de")):
    (tmp_path / "g.csv").write_text(text, "utf-8")
    return Glossary.read(tmp_path / "g.csv", None, languages)


@pytest.mark.parametrize(
    "text",
    [
        "Goeze (sounds like Gurtsa / Getze) = Goeze\ntun = tonnelet\n",
        "Term,Sounds-like,Do not translate,Translation,Notes\n"
        "Goeze,Gurtsa; Getze,x,,a pastor\ntun,,no,tonnelet,",
        "#;French translation;English term;DNT;Pronunciation\n"
        '1;;Goeze;TRUE;"Gurtsa, Getze"\n2;tonnelet;tun;FALSE',
        "| term | fr-FR | sounds like | keep |\n|---|---|---|---|\n"
        "| Goeze | | Gurtsa/Getze | yes |\n| tun | tonnelet |",
    ],
)
def test_sounds_translations_and_terms_to_keep(tmp_path, text):
    assert read(tmp_path, text) == Glossary(
        ("Goeze", "tun"),
        (SoundsLike("Goeze", "Gurtsa"), SoundsLike("Goeze", "Getze")),
        (Rendering("Goeze", "Goeze"), Rendering("tun", "tonnelet", "fr")),
    )


def test_the_spoken_language_chooses_the_column_of_terms(tmp_path):
    text = "fr,en,de\ntonnelet,tun,Tönnchen\n"
    assert read(tmp_path, text, ("de", "en")).terms == ("Tönnchen",)
    assert read(tmp_path, text, ("", "fr", "de")).terms == ("tun",)


def test_lists_that_only_look_like_tables(tmp_path):
    assert read(tmp_path, "Goeze, tun, Vltava\n").terms == ("Goeze", "tun", "Vltava")
    assert read(tmp_path, "Czech\nGerman\n1984\n").terms == ("Czech", "German", "1984")
    assert read(tmp_path, '1. Goeze\n2) tun\n- Vltava\n• 12" disc\n').terms == (
        "Goeze",
        "tun",
        "Vltava",
        '12" disc',
    )
    with pytest.raises(TalkcueError, match="not closed"):
        read(tmp_path, 'tun\n"Goeze\nVltava\n')


cells = st.text("aé中 ,;=|\"'#@+-1.", min_size=1, max_size=6).map(tidied).filter(bool)
entries = st.builds(
    Entry,
    cells,
    st.lists(st.text("abc", min_size=1, max_size=3), max_size=2).map(tuple),
    st.dictionaries(st.sampled_from(["", "fr", "id", "no"]), cells),
)


@given(st.lists(entries, max_size=4))
def test_a_saved_glossary_comes_back_and_holds_no_formula(tmp_path_factory, some):
    path, glossary = tmp_path_factory.getbasetemp() / "g.csv", Glossary.from_entries(some)
    glossary.write(path)
    assert Glossary.read(path, "utf-8").entries() == glossary.entries()
    rows = csv.reader(path.read_text("utf-8-sig").splitlines())
    assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row)
