import csv
import random
from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from talkcue.document.model import Settings
from talkcue.document.terms import Rendering, SoundsLike, TermNote, languages_serving
from talkcue.errors import TalkcueError
from talkcue.glossary.model import Glossary, GlossaryEntry
from talkcue.glossary.reading import parse_glossary, read_glossary
from talkcue.glossary.writing import write_glossary
from talkcue.tables.table import clean_cell
from talkcue.translate.constraints.term_match import terms_for
from workbooks import write_workbook

BEARS = {"water bear": "ourson d’eau", "tun": "tonnelet"}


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
        "botel\n\tČeské Budějovice\n",
        "botel = botel\nČeské Budějovice\n",
    ],
)
def test_glossaries_as_people_save_them(tmp_path, text):
    (tmp_path / "g.csv").write_bytes(text.encode())
    assert read_glossary(tmp_path / "g.csv", Settings(), print).terms == ("botel", "České Budějovice")


def test_prose_is_refused(tmp_path):
    (tmp_path / "g.txt").write_text("word " * 100)
    with pytest.raises(TalkcueError, match="not a list of terms"):
        read_glossary(tmp_path / "g.txt", Settings(), print)


def read(tmp_path, text, languages=("en", "fr", "de"), *, name="g.csv", told=None):
    if text is not None:
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    settings = Settings(languages[0], tuple(languages[1:]))
    return read_glossary(tmp_path / name, settings, print if told is None else told.append)


def french(glossary):
    french = languages_serving(glossary.renderings, "fr")
    return {each.term: each.text for each in glossary.renderings if each.language in french}


@pytest.mark.parametrize(
    "text",
    [
        "Goeze (sounds like Gurtsa / Getze) = Goeze\ntun = tonnelet\n",
        "Term,Sounds-like,Do not translate,Translation,Notes\n"
        "Goeze,Gurtsa; Getze,x,,a pastor\ntun,,no,tonnelet,",
        "#;French translation;English term;DNT;Pronunciation\n"
        '1;;Goeze;TRUE;"Gurtsa, Getze"\n2;tonnelet;tun;FALSE',
        "| term | FR | sounds like | keep |\n|---|---|---|---|\n"
        "| Goeze | | Gurtsa/Getze | yes |\n| tun | tonnelet |",
    ],
)
def test_sounds_translations_and_terms_to_keep(tmp_path, text):
    assert replace(read(tmp_path, text), notes=()) == Glossary(
        ("Goeze", "tun"),
        (SoundsLike("Goeze", "Gurtsa"), SoundsLike("Goeze", "Getze")),
        (Rendering("Goeze", "Goeze"), Rendering("tun", "tonnelet", "fr")),
    )


def test_the_spoken_language_chooses_the_column_of_terms(tmp_path):
    text = "fr,en,de\ntonnelet,tun,Tönnchen\n"
    assert read(tmp_path, text, ("de", "en")).terms == ("Tönnchen",)
    assert read(tmp_path, text, ("", "fr", "de")).terms == ("tun",)
    assert read(tmp_path, "Item,French,German\ntun,tonnelet,Tönnchen\n", ("en", "fr")).terms == ("tun",)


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


@pytest.mark.parametrize(
    "mark",
    ["=", " = ", " => ", "=>", " -> ", " → ", " - ", " – ", ": ", " : ", "\t", ";", ", ", " | ", "   "],
)
@pytest.mark.parametrize("markers", [("", ""), ("- ", "- "), ("1. ", "2. ")])
def test_every_way_to_type_a_translation(tmp_path, mark, markers):
    lines = [marker + mark.join(pair) for marker, pair in zip(markers, BEARS.items(), strict=True)]
    told = []
    assert french(read(tmp_path, "\n".join(lines), ("en", "fr"), told=told)) == BEARS
    assert told[0] == "g.csv: 2 terms, 2 with French."
    is_stated = bool(set(mark) & set("=>→"))
    assert len(told) == 1 if is_stated else "“water bear” becomes “ourson d’eau”" in told[1]


def test_a_colon_within_a_word_separates_nothing(tmp_path):
    table = read(tmp_path, "participants,Teilnehmer:innen\nteachers,Lehrer:innen\n", ("en", "de"))
    assert table.renderings == (
        Rendering("participants", "Teilnehmer:innen", "de"),
        Rendering("teachers", "Lehrer:innen", "de"),
    )
    assert read(tmp_path, "re:Invent\nre:Mars\nAWS\n").terms == ("re:Invent", "re:Mars", "AWS")


@pytest.mark.parametrize("target", ["fr", "de", "pl"])
@pytest.mark.parametrize("name", ["eBay, Inc.", "von Neumann, John"])
def test_a_comma_in_a_plain_list_gives_no_translation(tmp_path, name, target):
    told = []
    assert not read(tmp_path, f"tun\nmoss\n{name}\nlichen\n", ("en", target), told=told).renderings
    assert "Quote a term" in told[1]


def test_the_manuals_examples(tmp_path):
    listed = read(
        tmp_path, "# a comment\nČeské Budějovice\nGPT-4\ntun = tonnelet\nGoeze (sounds like Gurtsa)\n"
    )
    assert listed == Glossary(
        ("České Budějovice", "GPT-4", "tun", "Goeze"),
        (SoundsLike("Goeze", "Gurtsa"),),
        (Rendering("tun", "tonnelet", "fr"),),
    )
    told = []
    table = read(
        tmp_path,
        "term,sounds like,do not translate,French,de,notes\n"
        "Goeze,Gurtsa / Getze,yes,,,an eighteenth-century pastor\ntun,,,tonnelet,Tönnchen,\n",
        told=told,
    )
    assert table.notes == (TermNote("Goeze", "an eighteenth-century pastor"),)
    assert told == ["g.csv: 2 terms, 1 with French, 1 with German, 1 not to be translated, 1 with a note."]


@pytest.mark.parametrize(
    "heading",
    [
        "Anglais;Français",
        "ENGLISCH;FRANZÖSISCH",
        "Source (en-US);Target (fr-FR)",
        "Term [en];Term [fr]",
        "English_United_States;French_Canada",
        "English (UK);French (Belgium)",
        "Name;French",
        "Stichwort;Französisch",
        "Client:;Acme\nExported on Monday, by Ann, for Bob\n;\nsource;translation",
    ],
)
def test_headings_are_no_terms(tmp_path, heading):
    glossary = read(tmp_path, f"{heading}\nwater bear;ourson d’eau\ntun;tonnelet\n")
    assert french(glossary) == BEARS and glossary.terms == tuple(BEARS)


@pytest.mark.parametrize(
    "first", ["name,nom", "word,mot", "English,anglais", "company,entreprise", "no,non", "and,et"]
)
def test_a_term_that_could_be_a_heading_is_an_entry_beside_its_translation(tmp_path, first):
    assert french(read(tmp_path, f"{first}\ntun,tonnelet\n")) == dict([first.split(","), ("tun", "tonnelet")])


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Name,Affiliation\nJohann Goeze,Quedlinburg\nAda King,London\n", "2 with a note"),
        ("NOM;SOCIÉTÉ\nJohann Goeze;Quedlinburg\n", "1 with a note"),
        ("Speaker\tOutfit\nJohann Goeze\tQuedlinburg\n", "left out “Outfit”"),
        ("term,French reviewer\nJohann Goeze,Marie\n", "left out “French reviewer”"),
        ("Johann Goeze,Quedlinburg\nAda King,London\n", "kept as notes"),
        ("Johann Goeze - Quedlinburg\nAda King - University of London\n", "kept as notes"),
        ("Johann Goeze,Université de Paris\nMarie Curie,Institut du Radium\n", "kept as notes"),
        ("Johann Goeze,12\ntun,3\n", "kept as notes"),
        ("Johann Goeze: a pastor\ntun: the dried state\n", "kept as notes"),
        (
            "Johann Goeze\tthe pastor who first described the animal\ntun\tthe state in which it dries\n",
            "as notes",
        ),
        ("Johann Goeze\ntun\nWashington, D.C.\n", "Quote a term"),
    ],
)
def test_an_unknown_column_is_never_taken_for_translations(tmp_path, text, said):
    told = []
    glossary = read(tmp_path, text, ("en", "fr"), told=told)
    assert glossary.terms[0] == "Johann Goeze" and not glossary.renderings
    assert "none with French" in told[0] and said in " ".join(told)


@pytest.mark.parametrize(
    ("target", "text"),
    [
        ("fr", "United Nations,Nations unies\nBlack Sea,Mer Noire\n"),
        ("de", "Black Sea;Schwarzes Meer\nUnited States;Vereinigte Staaten\n"),
        ("fr", "Tun,Tonnelet\nMoss,Mousse\nWater bear,Ourson d’eau\n"),
        ("de", "Vienna,Wien\nMunich,München\n"),
        ("de", "tun,Tönnchen\n"),
        ("pl", "Tun,Baryłka\nMoss,Mech\nWater bear,Niesporczak\n"),
        ("ru", "Johann Goeze,Иоганн Гёце\n"),
        ("pl", "water bear - niesporczak\ntun - baryłka\n"),
        ("fr", "Johann Goeze = Quedlinburg\n"),
        ("fr", "water bear\tourson d’eau\tinformal\ntun\ttonnelet\tthe dried state\n"),
    ],
)
def test_translations_with_no_heading_count_where_the_words_or_the_sign_show_it(tmp_path, target, text):
    assert len(read(tmp_path, text, ("en", target)).renderings) == text.count("\n")


def test_terms_that_look_like_markup_stay_whole(tmp_path):
    glossary = read(tmp_path, "term,French\n#MeToo,#MoiAussi\n1. FC Köln,1. FC Cologne\n2. Liga,Ligue 2\n")
    assert french(glossary) == {"#MeToo": "#MoiAussi", "1. FC Köln": "1. FC Cologne", "2. Liga": "Ligue 2"}
    terms = ("#MeToo", "1. FC Köln", "Mission: Impossible", "Paris - Roubaix", "C++", "-20 °C")
    assert read(tmp_path, "Mission: Impossible").terms == ("Mission: Impossible",)
    assert read(tmp_path, "# names\n" + "\n".join(terms)).terms == terms


def test_a_note_of_several_lines_keeps_its_markup(tmp_path):
    glossary = read(tmp_path, 'term,notes\ntun,"Two uses:\n- a barrel\n# of legs: 8"\n')
    assert glossary.notes == (TermNote("tun", "Two uses: - a barrel # of legs: 8"),)


@pytest.mark.parametrize(
    ("answer", "is_kept"),
    [
        ("n/a", False),
        ("No.", False),
        ("-", False),
        ("FALSE", False),
        ("Yes.", True),
        ("X", True),
        ("DNT", True),
    ],
)
def test_only_a_yes_keeps_a_term_from_translation(tmp_path, answer, is_kept):
    [entry] = read(tmp_path, f"term,French,do not translate\nwater bear,n/a,{answer}\n").entries()
    assert entry.translations == ({"": "water bear"} if is_kept else {})


def test_what_is_left_out_is_named(tmp_path):
    told = []
    text = "en,zh-TW,zh-CN,status\nmouse,滑鼠,鼠标,\nmouse,,老鼠,forbidden\n,,无,\ntun,,桶,\ntun,,小桶,\n"
    glossary = read(tmp_path, text, ("en", "zh"), told=told)
    assert dict(terms_for(glossary.renderings, "zh")) == {"mouse": "鼠标", "tun": "小桶"}
    assert dict(terms_for(glossary.renderings, "zh-Hant")) == {"mouse": "滑鼠"}
    expected = (
        "2 with Chinese (Simplified, China)",
        "no term, at line 4",
        "not to be used, at line 3",
        "several ways",
    )
    assert all(part in notice for part, notice in zip(expected, told, strict=True))


@pytest.mark.parametrize("gap", ["\n", "\n\n", ",\n"])
def test_a_title_that_cannot_be_told_from_a_term_is_pointed_out(tmp_path, gap):
    told = []
    assert french(read(tmp_path, f"Animals{gap}water bear,ourson d’eau\ntun,tonnelet\n", told=told)) == BEARS
    assert "line 1: “Animals” was read as a term" in told[1]


@pytest.mark.parametrize(
    "text",
    [
        "Keynote GLOSSARY\nwater bear,ourson d’eau\ntun,tonnelet\n",
        "Terms for Monday\n\nwater bear\ntun\n",
        "Names\n=====\nwater bear\ntun\n",
        "Animals:\n- water bear\n- tun\n",
    ],
)
def test_a_title_that_says_so_is_no_term(tmp_path, text):
    told = []
    assert read(tmp_path, text, told=told).terms == tuple(BEARS)
    assert "was taken for a title" in told[1]


def test_a_first_term_that_stands_like_the_others_is_no_title(tmp_path):
    assert read(tmp_path, "search terms\n\ntun\n\nmoss\n").terms == ("search terms", "tun", "moss")


def test_rows_above_a_heading_are_pointed_out_and_a_repeated_heading_is_no_term(tmp_path):
    told = []
    text = "Client,Acme\nterm,French\nwater bear,ourson d’eau\nterm,French\ntun,tonnelet\n"
    assert read(tmp_path, text, told=told).terms == tuple(BEARS)
    assert "line 2: “term, French” was taken for the heading" in told[1]


@pytest.mark.parametrize(
    "text",
    ["Goeze,Quedlinburg\nSpallanzani,Pavia\n", "Smith, John\nGoeze, Johann\n", "Item,Owner\ntun,Ann\n"],
)
def test_a_name_of_one_word_is_no_translation(tmp_path, text):
    assert not read(tmp_path, text).renderings


def test_a_column_of_item_numbers_does_not_hold_the_terms(tmp_path):
    assert read(tmp_path, "Item,English,French\nT-1,tun,tonnelet\n", ("", "fr")).terms == ("tun",)


def test_a_code_page_is_read_by_the_projects_languages(tmp_path):
    glossary = read(tmp_path, "term;French\nwhere;où\nso;voilà\n".encode("cp1252"), ("en", "fr"))
    assert french(glossary) == {"where": "où", "so": "voilà"}


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("g.txt", "", "is empty"),
        ("g.txt", "# nothing yet\n", "is empty"),
        ("g.csv", "term,French\n", "holds no terms"),
        ("g.txt", "Terms\n", "holds no terms"),
        ("g.csv", "term,do not translate\ntun,perhaps\n", "line 2: “perhaps” stands where yes or no"),
        ("g.csv", "term,French\nWashington, D.C.,Washington\n", "line 2: it has more cells"),
        ("g.csv", 'a\n"b\nc\n"d\ne\n', "line 2: a quotation mark is not closed"),
        ("g.rtf", "{\\rtf1 tun}", "RTF format.*Save it as"),
        ("g.txt", "{\\rtf1 tun}", "RTF format"),
        ("g.docx", b"PK\x03\x04", "Word format"),
        ("g.csv", b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\n", "is a PDF"),
        ("g.txt", '{"tun": "tonnelet"}', "JSON format"),
        ("g.xml", '<?xml version="1.0"?><mtf><conceptGrp/></mtf>', "XML format"),
        ("g.xml", '<?xml version="1.0"?>\n<tmx version="1.4"/>', "translation memory"),
        ("g.xlsx", "tun", "cannot be read as a spreadsheet"),
        ("g.xlsx", b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "locked with a password"),
        ("g.tbx", "<martif><text>", "cannot be read as TBX"),
        ("g.tbx", "<martif/>", "holds no terms"),
    ],
)
def test_what_cannot_be_read_is_refused_with_the_cause(tmp_path, name, content, said):
    with pytest.raises(TalkcueError, match=f"{name}.*{said}"):
        read(tmp_path, content, name=name)


@pytest.mark.parametrize("name", ["g.xlsx", "renamed.csv"])
def test_a_workbook(tmp_path, name):
    sheets = {
        "Read me": [["Ask Ann before you change this."]],
        "Animals": [
            ["Glossary"],
            [],
            [None, "English", "French", "Comment"],
            [None, "tun", "tonnelet", "dry"],
        ],
        "Books": [["Term", "DNT"], [1984, True], [2.5, False]],
        "Old": [["English", "French"], ["tun", "tonneau"]],
    }
    write_workbook(tmp_path / name, sheets, hidden=["Old"])
    told = []
    assert read(tmp_path, None, name=name, told=told).entries() == [
        GlossaryEntry("tun", (), {"fr": "tonnelet"}, "dry"),
        GlossaryEntry("1984", (), {"": "1984"}),
        GlossaryEntry("2.5"),
    ]
    assert "“Read me” has no heading" in told[1]


TBX = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE martif SYSTEM "TBXcoreStructV02.dtd">
<martif type="TBX" xml:lang="fr"><text><body>
<termEntry><descrip type="definition">An animal.</descrip><descrip type="subjectField">Zoology</descrip>
  <langSet xml:lang="fr-FR">
    <tig><term>ours d’eau</term><termNote type="administrativeStatus">deprecatedTerm-admn-sts</termNote></tig>
    <tig><term>tardigrade</term></tig>
    <tig><term>ourson d’eau</term>
      <termNote type="administrativeStatus">preferredTerm-admn-sts</termNote></tig>
  </langSet>
  <langSet xml:lang="EN-us"><ntig><termGrp><term>water bear</term></termGrp>
    <note>Informal.</note></ntig></langSet>
</termEntry>
<termEntry><langSet xml:lang="en"><tig><term>tun</term></tig></langSet>
  <langSet xml:lang="fr"><tig><term>tonnelet</term></tig></langSet></termEntry>
<termEntry><langSet xml:lang="fr"><tig><term>mousse</term></tig></langSet></termEntry>
</body></text></martif>"""
TBX_3 = (
    TBX.replace('<martif type="TBX"', '<tbx xmlns="urn:iso:std:iso:30042:ed-2"')
    .replace("</martif", "</tbx")
    .replace("termEntry", "conceptEntry")
    .replace("langSet", "langSec")
    .replace("ntig>", "tig>")
    .replace("tig>", "termSec>")
)


@pytest.mark.parametrize(
    ("name", "content"),
    [("g.tbx", TBX), ("g.xml", TBX_3), ("g.TBX", TBX.replace("UTF-8", "UTF-16").encode("utf-16"))],
    ids=["2008", "2019", "utf-16"],
)
def test_a_term_base(tmp_path, name, content):
    told = []
    glossary = read(tmp_path, content, ("en", "fr"), name=name, told=told)
    assert french(glossary) == BEARS
    assert glossary.notes == (TermNote("water bear", "An animal. · Informal. · Also allowed: tardigrade"),)
    assert "left out 1 entry with no English term" in told[1]
    assert read(tmp_path, content, ("", "fr"), name=name) == glossary


def test_a_term_base_with_grouped_notes_and_a_term_that_needs_no_translation(tmp_path):
    text = """<martif><termEntry>
      <descripGrp><descrip type="context">In a talk.</descrip><admin type="source">A book</admin></descripGrp>
      <descrip type="Translation needed">No</descrip>
      <langSet xml:lang="en"><note>A name.</note>
        <tig><term>Water <hi>Bear</hi>  Inc.</term><termNote type="partOfSpeech">noun</termNote>
          <termNote type="usageNote">In full.</termNote></tig>
        <tig><term>WB</term><termNote type="usageStatus">Not recommended</termNote><note>Old.</note></tig>
      </langSet></termEntry></martif>"""
    told = []
    glossary = read(tmp_path, text, ("en", "fr"), name="g.tbx", told=told)
    assert list(glossary.terms) == ["Water Bear Inc."] and "1 not to be translated" in told[0]
    assert glossary.notes == (TermNote("Water Bear Inc.", "In a talk. · A name. · In full."),)


def test_a_term_base_reads_no_other_file(tmp_path):
    (tmp_path / "secret.txt").write_text("secret")
    entity = f'[<!ENTITY e SYSTEM "{(tmp_path / "secret.txt").as_uri()}">]>'
    text = TBX.replace('SYSTEM "TBXcoreStructV02.dtd">', entity).replace("tonnelet", "tonnelet&e;")
    assert "secret" not in repr(read(tmp_path, text, name="g.tbx"))


pieces = [
    "term",
    "French",
    "en",
    "id",
    "notes",
    "dnt",
    "status",
    "tun",
    "A B",
    "1",
    "2. ",
    "x",
    "é",
    "(sounds like a)",
]
marks = [*"\n\n\n\t;,,|=\"'#:()[< ", " - ", "=>", "- ", "sep=;"]


@settings(max_examples=300, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(pieces + marks), max_size=25).map("".join), st.sampled_from(["", "en", "fr"]))
@pytest.mark.slow
def test_any_text_is_read_or_refused(text, spoken):
    with suppress(TalkcueError):
        glossary = parse_glossary(text, "text", Settings(spoken, ("fr",)), lambda notice: None)
        assert glossary.terms and all(term == clean_cell(term) for term in glossary.terms)


@pytest.mark.parametrize("name", ["g.xlsx", "g.tbx"])
@pytest.mark.slow
def test_a_damaged_file_is_read_or_refused(tmp_path, name):
    sheets = {"a": [["en", "fr"], *BEARS.items()]}
    whole = TBX.encode() if name == "g.tbx" else write_workbook(tmp_path / name, sheets).read_bytes()
    chance = random.Random(0)
    for _ in range(150):
        at = chance.randrange(len(whole))
        with suppress(TalkcueError):
            damaged = whole[:at] + chance.randbytes(chance.randrange(2)) + whole[at + chance.randrange(9) :]
            assert read(tmp_path, damaged, name=name, told=[]).terms


cells = (
    st.text("aé中 ,;=|\"'#@+-1.", min_size=1, max_size=6)
    .map(clean_cell)
    .filter(lambda text: text not in ("", "-"))
)
entries = st.builds(
    GlossaryEntry,
    cells,
    st.lists(st.text("abc", min_size=1, max_size=3), max_size=2).map(tuple),
    st.dictionaries(st.sampled_from(["", "fr", "id", "no"]), cells),
    st.just("") | cells,
)


@given(st.lists(entries, min_size=1, max_size=4))
@pytest.mark.slow
def test_a_saved_glossary_comes_back_and_holds_no_formula(tmp_path_factory, some):
    path, glossary = tmp_path_factory.getbasetemp() / "g.csv", Glossary.from_entries(some)
    write_glossary(glossary, path)
    assert read_glossary(path, Settings(), print, "utf-8").entries() == glossary.entries()
    rows = csv.reader(path.read_text("utf-8-sig").splitlines())
    assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row)
