"""The View menu."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from talkcue import i18n
from talkcue.i18n import _
from talkcue_app.editor.other_windows import OtherWindows
from talkcue_app.editor.project.model_offers import DOWNLOAD_COMMAND, FREE_COMMAND, ModelOffers
from talkcue_app.editor.state.messages import Messages
from talkcue_app.editor.views.marks import Marks, TextMark
from talkcue_app.editor.views.theme_switch import ThemeSwitch
from talkcue_app.editor.views.waveform import Waveform
from talkcue_app.interface_language import choose_language
from talkcue_app.ui.registry import Commands

if TYPE_CHECKING:  # it loads Qt Multimedia
    from talkcue_app.editor.views.full_screen import FullScreenPreview

project_commands: Commands["ProjectViewMenu"] = Commands(_("&View"))
commands: Commands["ViewMenu"] = Commands(project_commands.menu)
_ZOOM = 1.5


def _add_mark_command(mark: TextMark, title: str) -> None:
    @project_commands.add(f"view.{mark}", title, checked=lambda menu: menu.marks.shows(mark))
    def toggle(menu: "ProjectViewMenu") -> None:
        menu.marks.toggle(mark)


def _add_theme_command(choice: str, title: str) -> None:
    @commands.add(
        f"view.{choice}", title, submenu=_("Theme"), checked=lambda menu: menu.theme.choice == choice
    )
    def choose(menu: "ViewMenu") -> None:
        menu.theme.choose(choice)


def _add_language_command(code: str, title: str) -> None:
    @commands.add(
        f"view.language_{code or 'system'}",
        title,
        submenu=_("Language"),
        checked=lambda menu: i18n.chosen() == code,
    )
    def choose(menu: "ViewMenu") -> None:
        choose_language(code)
        menu.messages.warn_briefly(_("The language changes when Talkcue is next started."))


def _add_language_commands() -> None:
    _add_language_command("", _("As the system"))
    for code in i18n.available():
        _add_language_command(code, i18n.own_name(code))


@dataclass(frozen=True)
class ProjectViewMenu:
    """The commands that need a project. They come before the others."""

    waveform: Waveform
    marks: Marks
    full_screen: "FullScreenPreview"

    @project_commands.add("view.full_screen", _("Full-screen preview"), "Ctrl+Shift+F")
    def toggle_full_screen(self) -> None:
        self.full_screen.toggle()

    @project_commands.add("view.zoom_in", _("Zoom the waveform in"), "Ctrl+=")
    def zoom_in(self) -> None:
        self.waveform.zoom(_ZOOM)

    @project_commands.add("view.zoom_out", _("Zoom the waveform out"), "Ctrl+-")
    def zoom_out(self) -> None:
        self.waveform.zoom(1 / _ZOOM)

    _add_mark_command(TextMark.DOUBT, _("Mark doubtful words"))
    _add_mark_command(TextMark.SPELLING, _("Mark misspellings"))
    _add_mark_command(TextMark.TERMS, _("Mark glossary terms"))
    _add_mark_command(TextMark.SPOKEN, _("Show what was said under each cue"))


@dataclass(frozen=True)
class ViewMenu:
    messages: Messages
    theme: ThemeSwitch
    other_windows: OtherWindows
    model_offers: ModelOffers

    _add_theme_command("system", _("System"))
    _add_theme_command("light", _("Light"))
    _add_theme_command("dark", _("Dark"))
    _add_language_commands()

    @commands.add("view.dismiss", _("Dismiss the message"), "Shift+Esc", starts_group=True)
    def dismiss_message(self) -> None:
        self.messages.dismiss()

    @commands.add("help.models", _("Models…"), starts_group=True)
    def show_models(self) -> None:
        self.other_windows.show_models()

    @commands.add(DOWNLOAD_COMMAND, _("Download what is missing"))
    def download_models(self) -> None:
        self.model_offers.download()

    @commands.add(FREE_COMMAND, _("Free disk space"))
    def free_originals(self) -> None:
        self.model_offers.free()
