"""Named commands. Each becomes one action, which its menu, its buttons, its keys and the palette share."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, TypeVar

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from talkcue.errors import TalkcueError
from talkcue.i18n import _
from talkcue_app import preferences
from talkcue_app.ui.icons import icon
from talkcue_app.ui.keys import as_shown, check_keys, on_this_system

Context = TypeVar("Context")
MenuEntry = tuple[str, Callable[[], object]]  # plain text, and what choosing it does
# A command with the keys on the left also answers to those on the right, as it does in other programs.
_SECOND_KEYS = {"Ctrl+Y": "Ctrl+Shift+Z", "Ctrl+=": "Ctrl++", "Ctrl+Return": "Ctrl+Enter"}
# On a Mac these go to the application's menu. Qt would otherwise guess which do from their titles.
_MENU_ROLES = {"file.quit": QAction.MenuRole.QuitRole, "help.about": QAction.MenuRole.AboutRole}


@dataclass(frozen=True)
class Command(Generic[Context]):
    """Something that a person can ask for. Its functions are called with the context that it acts on."""

    id: str  # the key of a saved shortcut, so it never changes
    title: str
    menu: str  # a path, such as "View/Theme"
    run: Callable[[Context], object]
    keys: str = ""  # on Windows and Linux; `ui/keys.py` has those that differ on a Mac
    icon: str = ""
    enabled: Callable[[Context], object] | None = None
    checked: Callable[[Context], object] | None = None  # given for a command that is a switch
    starts_group: bool = False  # a separator comes before it


class Commands(Generic[Context]):
    """Consecutive commands of one menu, which act on one kind of context."""

    def __init__(self, menu: str) -> None:
        self.menu = menu
        self.all: list[Command[Context]] = []

    def add(
        self,
        id: str,
        title: str,
        keys: str = "",
        *,
        icon: str = "",
        submenu: str = "",
        enabled: Callable[[Context], object] | None = None,
        checked: Callable[[Context], object] | None = None,
        starts_group: bool = False,
    ) -> Callable[[Callable[[Context], object]], Callable[[Context], object]]:
        """Return a decorator that makes a function the next command of the menu."""
        menu = f"{self.menu}/{submenu}" if submenu else self.menu

        def register(run: Callable[[Context], object]) -> Callable[[Context], object]:
            self.all.append(Command(id, title, menu, run, keys, icon, enabled, checked, starts_group))
            return run

        return register


class Registry:
    """A window's actions, by their commands' ids.

    `before_action` is called before every command. A command's TalkcueError is passed to `on_error`.
    """

    def __init__(
        self,
        window: QMainWindow,
        on_error: Callable[[str], None],
        before_action: Callable[[], object] = lambda: None,
    ) -> None:
        self._window = window
        self._on_error = on_error
        self._before_action = before_action
        self._menus: dict[str, QMenu] = {}
        self._commands: dict[str, Command[Any]] = {}
        self._actions: dict[str, QAction] = {}
        self._refreshers: list[Callable[[], None]] = []
        self._keys_in_use: set[str] = set()

    def __getitem__(self, command: str) -> QAction:
        return self._actions[command]

    def __iter__(self) -> Iterator[str]:
        return iter(self._actions)

    def install(self, commands: Commands[Context], context: Callable[[], Context | None]) -> None:
        """Add the commands to their menu. They are disabled while `context` returns None."""
        for command in commands.all:
            self._install(command, context)
        self._refreshers.append(partial(self._refresh, commands, context))

    def add_list_menu(self, title: str, after: str, entries: Callable[[], Iterable[MenuEntry]]) -> QMenu:
        """Put a submenu after a command. Its entries are asked for whenever the menu that holds it opens."""
        parent = self._menu(self._commands[after].menu)
        submenu = QMenu(title, parent)
        parent.insertMenu(parent.actions()[parent.actions().index(self[after]) + 1], submenu)

        def fill() -> None:
            submenu.clear()
            for number, (text, run) in enumerate(entries(), 1):
                action = submenu.addAction(f"&{number}   {text.replace('&', '&&')}")
                action.triggered.connect(partial(self.perform, title, run))
            submenu.setEnabled(not submenu.isEmpty())

        parent.aboutToShow.connect(fill)
        return submenu

    def refresh(self) -> None:
        """Bring each action's enabled and checked states up to date."""
        for refresh in self._refreshers:
            refresh()

    def perform(self, title: str, action: Callable[[], object]) -> None:
        """Do what a person asked for, as a command is done. Controls that have no command call this."""
        try:
            self._before_action()
            action()
        except TalkcueError as error:
            self._on_error(str(error))
        except Exception as error:
            message = _("{task} failed through a fault in Talkcue ({cause}).")
            self._on_error(message.format(task=title.replace("&", ""), cause=error))
            raise  # to the log
        self.refresh()

    def title(self, command: str) -> str:
        """Return the command's title after its menu's, as in "Timing: Set start"."""
        menu = self._commands[command].menu.rpartition("/")[2].replace("&", "")
        return _("{menu}: {command}").format(menu=menu, command=self._commands[command].title)

    def keys(self, command: str) -> str:
        """Return the command's keys as the system writes them, for hints."""
        return as_shown(self[command].shortcut().toString())

    def default_keys(self, command: str) -> str:
        return on_this_system(self._commands[command].keys)

    def has_keys(self, keys: QKeySequence) -> bool:
        """Return whether a command has these keys, which a text field should then leave alone."""
        without_keypad = keys.toString().replace("Num+", "")  # a Mac's arrows count as the keypad's
        return without_keypad in self._keys_in_use

    def remap(self, keys: Mapping[str, str]) -> None:
        """Set and remember commands' keys. An empty string leaves a command without any."""
        for command, sequence in keys.items():
            check_keys(sequence)
            if sequence == self.default_keys(command):
                preferences.forget(f"keys/{command}")
            else:
                preferences.remember(f"keys/{command}", sequence)
        self.apply_keys_and_icons()

    def apply_keys_and_icons(self) -> None:
        """Give the actions their keys, and their icons in the theme's colours."""
        chosen = preferences.group("keys")
        for command, action in self._actions.items():
            self._set_keys(command, chosen)
            hint = self.keys(command)
            action.setToolTip(f"{action.iconText()} ({hint})" if hint else action.iconText())
            if symbol := self._commands[command].icon:
                action.setIcon(icon(symbol))
        self._keys_in_use = {
            keys.toString() for action in self._actions.values() for keys in action.shortcuts()
        }

    def _set_keys(self, command: str, chosen: Mapping[str, str]) -> None:
        """Give the action its keys. It loses its default ones if the person gave those to another command."""
        action, default = self[command], self.default_keys(command)
        if default in chosen.values():
            default = ""
        action.setShortcut(QKeySequence(chosen.get(command, default)))
        second = _SECOND_KEYS.get(action.shortcut().toString())
        if second and second not in chosen.values():
            action.setShortcuts([action.shortcut(), QKeySequence(second)])

    def _menu(self, path: str) -> QMenu:
        if path not in self._menus:
            parent_path, _slash, title = path.rpartition("/")
            parent = self._menu(parent_path) if parent_path else self._window.menuBar()
            self._menus[path] = parent.addMenu(title)
        return self._menus[path]

    def _install(self, command: Command[Context], context: Callable[[], Context | None]) -> None:
        action = QAction(command.title, self._window)
        action.setCheckable(command.checked is not None)
        action.setIconVisibleInMenu(False)
        action.setMenuRole(_MENU_ROLES.get(command.id, QAction.MenuRole.NoRole))
        self._commands[command.id], self._actions[command.id] = command, action
        if command.starts_group:
            opens_submenu = command.menu not in self._menus
            self._menu(command.menu.split("/")[0] if opens_submenu else command.menu).addSeparator()
        self._menu(command.menu).addAction(action)

        def run() -> None:
            current = context()
            if current is not None:
                command.run(current)

        action.triggered.connect(lambda: self.perform(command.title, run))

    def _refresh(self, commands: Commands[Context], context: Callable[[], Context | None]) -> None:
        current = context()
        for command in commands.all:
            action = self._actions[command.id]
            action.setEnabled(current is not None and (not command.enabled or bool(command.enabled(current))))
            if command.checked:
                action.setChecked(current is not None and bool(command.checked(current)))
