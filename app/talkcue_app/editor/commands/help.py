"""The Help menu."""

import sys
from dataclasses import dataclass
from functools import cached_property

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QMessageBox, QWidget

from talkcue.i18n import _
from talkcue_app.editor.dialogs.keys import KeysDialog
from talkcue_app.editor.dialogs.palette import CommandPalette
from talkcue_app.editor.views.legend import Legend
from talkcue_app.ui.manual import CONTENTS_PAGE, FIRST_PAGE, ManualWindow
from talkcue_app.ui.registry import Commands, Registry

commands: Commands["HelpMenu"] = Commands(_("&Help"))


@dataclass(frozen=True)
class HelpMenu:
    window: QWidget
    registry: Registry

    @cached_property
    def _manual(self) -> ManualWindow:
        return ManualWindow(self.window)

    @commands.add("help.start", _("Getting started"))
    def show_first_page(self) -> None:
        self._manual.show_page(FIRST_PAGE)

    @commands.add("help.manual", _("The whole manual"))
    def show_contents(self) -> None:
        self._manual.show_page(CONTENTS_PAGE)

    @commands.add("help.marks", _("What the marks mean"))
    def show_legend(self) -> None:
        legend = Legend(self.window)
        legend.exec()
        legend.deleteLater()

    @commands.add("help.keys", _("Keyboard…"), "F1", starts_group=True)
    def show_keys(self) -> None:
        KeysDialog(self.window, self.registry).run()

    @commands.add("help.palette", _("All commands…"), "Ctrl+Shift+P", icon="palette")
    def show_palette(self) -> None:
        if command := CommandPalette(self.window, self.registry).choose():
            self.registry[command].trigger()

    @commands.add("help.doctor", _("Diagnostics…"), starts_group=True)
    def show_diagnostics(self) -> None:
        from talkcue_app.editor.dialogs.doctor import DoctorDialog

        DoctorDialog(self.window).run()

    @commands.add("help.about", _("About Talkcue"))
    def show_about(self) -> None:
        from importlib import metadata

        summary = _(
            "Offline subtitling and translation of talks, with the recogniser's doubts kept for review."
        )
        terms = _(
            "It is free software under the GNU GPL, version 3 or later, with no warranty, and with "
            "permission to combine it with certain libraries from Intel, NVIDIA and Microsoft. It uses Qt "
            "and FFmpeg under the LGPL, and converted copies of NVIDIA's Parakeet and the University of "
            "Helsinki's OPUS-MT models under CC BY 4.0, among others."
        )
        text = "\n\n".join(["Talkcue " + metadata.version("talkcue"), summary, terms])
        box = QMessageBox(
            QMessageBox.Icon.NoIcon, _("About Talkcue"), text, QMessageBox.StandardButton.Ok, self.window
        )
        box.setIconPixmap(self.window.windowIcon().pixmap(64))
        box.setEscapeButton(QMessageBox.StandardButton.Ok)
        if bundle := getattr(sys, "_MEIPASS", None):  # where an installer keeps its files
            notices = QUrl.fromLocalFile(f"{bundle}/THIRD-PARTY.txt")
            more = box.addButton(_("Licences and credits"), QMessageBox.ButtonRole.HelpRole)
            more.clicked.connect(lambda: QDesktopServices.openUrl(notices))
        box.exec()
        box.deleteLater()
