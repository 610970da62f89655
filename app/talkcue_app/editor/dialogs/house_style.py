"""Asks how the project writes English."""

from PySide6.QtWidgets import QWidget

from talkcue.document.house_style import HouseStyle
from talkcue.i18n import _
from talkcue_app.fields.house_style import HouseStyleFields
from talkcue_app.ui.form import FormDialog


def ask_house_style(parent: QWidget, style: HouseStyle) -> HouseStyle | None:
    """Return the style that the person chooses, or None if they cancel."""
    dialog, fields = FormDialog(parent, _("House style"), _("Apply throughout")), HouseStyleFields(style)
    fields.add_to(dialog)
    dialog.note(
        _(
            "Talkcue rewrites the English that it recognised or translated. It leaves names, quotations, "
            "glossary terms and what people wrote as they are."
        )
    )
    return fields.style() if dialog.run() else None
