import pytest

from talkcue.errors import TalkcueError
from talkcue.recognition.glossary import Glossary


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
