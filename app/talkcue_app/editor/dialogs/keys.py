"""Lists the commands' keys, and lets a person change them."""

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialogButtonBox, QKeySequenceEdit, QWidget

from talkcue.i18n import _, pgettext
from talkcue_app.editor.dialogs.command_list import CommandList
from talkcue_app.ui.form import FormDialog
from talkcue_app.ui.keys import as_shown, check_keys
from talkcue_app.ui.registry import Registry
from talkcue_app.ui.widgets import button, configured, row


class KeysDialog(FormDialog):
    """The keys change only once it is confirmed."""

    def __init__(self, parent: QWidget, registry: Registry) -> None:
        super().__init__(parent, _("Keyboard"), _("Save"))
        self._registry = registry
        self._keys = {command_id: registry[command_id].shortcut().toString() for command_id in registry}
        self.commands = CommandList(registry, registry)
        self.field = configured(QKeySequenceEdit(), maximumSequenceLength=1, accessibleName=_("Keys"))

        self.body.insertWidget(0, self.commands.search)
        self.body.insertWidget(1, self.commands, 1)
        self.add(_("&Keys"), self.field, row(self.field, button(pgettext("keys", "None"), self._clear)))
        self.remark = self.note(_("Choose a command, then press its new keys in the field."))
        restore_button = button(_("Restore defaults"), self._restore_defaults)
        self.buttons.addButton(restore_button, QDialogButtonBox.ButtonRole.ResetRole)
        self.first_field = self.commands.search
        self.resize(600, 560)

        self.commands.currentItemChanged.connect(self._show_current_keys)
        self.field.editingFinished.connect(lambda: self.attempt(self._assign))
        self.commit = lambda: registry.remap(self._keys)
        self._show_current_keys()

    def _show_current_keys(self) -> None:
        command_id = self.commands.current_command
        self.field.setKeySequence(QKeySequence(self._keys[command_id] if command_id else ""))

    def _assign(self) -> None:
        """Give the keys in the field to the current command, and take them from any other."""
        command_id = self.commands.current_command
        if command_id is None:
            return
        keys = self.field.keySequence().toString()
        self._show_current_keys()  # which stay if the new ones are refused
        check_keys(keys)
        for other_id, other_keys in self._keys.items():
            if keys and other_keys == keys and other_id != command_id:
                self._set_keys(other_id, "")
                message = _("“{title}” had these keys, and now has none.")
                self.remark.setText(message.format(title=self._registry.title(other_id)))
        self._set_keys(command_id, keys)

    def _clear(self) -> None:
        if command_id := self.commands.current_command:
            self._set_keys(command_id, "")

    def _restore_defaults(self) -> None:
        for command_id in self._keys:
            self._set_keys(command_id, self._registry.default_keys(command_id))

    def _set_keys(self, command_id: str, keys: str) -> None:
        self._keys[command_id] = keys
        self.commands.show_keys(command_id, as_shown(keys))
        self._show_current_keys()
