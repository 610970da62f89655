"""The fields for a house style, which a project and a client both have."""

from talkcue.document.house_style import HouseStyle
from talkcue.i18n import _
from talkcue_app.ui.form import FormDialog
from talkcue_app.ui.widgets import combo_box

_EITHER = (_("As it comes"), "")


class HouseStyleFields:
    def __init__(self, style: HouseStyle) -> None:
        spellings = [(_("American: color, realize"), "american"), (_("British: colour, realise"), "british")]
        numbers = [(_("In words: four days"), "words"), (_("In digits: 4 days"), "digits")]
        percentages = [(_("With the sign: 25%"), "sign"), (_("With the word: 25 percent"), "word")]
        self.spelling = combo_box(_("Spelling"), [*spellings, _EITHER], style.spelling)
        self.numbers = combo_box(_("Numbers up to ten"), [*numbers, _EITHER], style.numbers)
        self.percent = combo_box(_("Percentages"), [*percentages, _EITHER], style.percent)

    def add_to(self, dialog: FormDialog) -> None:
        dialog.add(_("English &spelling"), self.spelling)
        dialog.add(_("Numbers &up to ten"), self.numbers)
        dialog.add(_("P&ercentages"), self.percent)

    def style(self) -> HouseStyle:
        return HouseStyle(self.spelling.currentData(), self.numbers.currentData(), self.percent.currentData())
