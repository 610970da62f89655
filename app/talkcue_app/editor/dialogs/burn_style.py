"""Asks how burnt-in subtitles look, and shows the answer on the video's picture."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QFontDatabase, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QCheckBox, QDialogButtonBox, QDoubleSpinBox, QWidget

from talkcue.document.burn_style import DEFAULT_BURN_STYLE, RANGES, BurnStyle
from talkcue.document.model import Cue
from talkcue.i18n import _, pgettext
from talkcue_app.ui.form import FormDialog
from talkcue_app.ui.subtitle_drawing import draw_subtitles
from talkcue_app.ui.widgets import combo_box, configured, label, row, set_options

_PREVIEW_SIZE = QSize(560, 315)
_COLOURS = {"#ffffff": _("White"), "#ffff00": _("Yellow"), "#00ffff": _("Cyan"), "#00ff00": _("Green")}
_BOXES = {
    "lines": _("Behind each line"),
    "band": _("Across the picture"),
    "none": _("None: outline the letters"),
}
_POSITIONS = {"bottom": pgettext("position", "Bottom"), "top": pgettext("position", "Top")}


class BurnStyleDialog(FormDialog):
    """Shows `cues` on `picture`, and draws them again at each change."""

    def __init__(self, parent: QWidget, style: BurnStyle, picture: QImage, cues: Sequence[Cue]) -> None:
        super().__init__(parent, _("Style of burnt-in subtitles"), _("Apply"))
        self.preview = _Preview(picture, cues, style)
        self.family = combo_box(_("Font"), ())
        self.bold = QCheckBox(_("&Bold"))
        self.text_size = _percentage_box("size", _("Size"), step=0.2)
        self.colour = combo_box(_("Colour"), ())
        self.box = combo_box(_("Box"), ((title, box) for box, title in _BOXES.items()))
        self.opacity = _percentage_box("opacity", _("Opacity"), step=5)
        self.position = combo_box(_("Position"), ((title, edge) for edge, title in _POSITIONS.items()))
        self.margin = _percentage_box("margin", _("Margin"), step=1)
        self._lay_out()
        self._fill_in(style)
        for choice in (self.family, self.colour, self.box, self.position):
            choice.currentIndexChanged.connect(self._show_style)
        for number in (self.text_size, self.opacity, self.margin):
            number.valueChanged.connect(self._show_style)
        self.bold.toggled.connect(self._show_style)
        self._show_style()

    def chosen_style(self) -> BurnStyle:
        return BurnStyle(
            font=self.family.currentData() or "",
            size=self.text_size.value(),
            bold=self.bold.isChecked(),
            colour=self.colour.currentData() or DEFAULT_BURN_STYLE.colour,
            box=self.box.currentData(),
            opacity=self.opacity.value(),
            position=self.position.currentData(),
            margin=self.margin.value(),
        )

    def _lay_out(self) -> None:
        self.body.insertWidget(0, self.preview, 1)
        for title, field, beside in (
            (_("&Font"), self.family, [self.bold]),
            (_("&Size"), self.text_size, _captioned(_("&Colour"), self.colour)),
            (_("Bo&x"), self.box, _captioned(_("&Opacity"), self.opacity)),
            (_("&Position"), self.position, _captioned(_("&Margin"), self.margin)),
        ):
            fields = row(field, *beside, spacing=14)
            fields.setStretchFactor(field, 1)
            self.add(title, field, fields)
        self.note(
            _(
                "Size and margin are shares of the picture's height. Cues keep any place or colour of their "
                "own. Subtitle files are not affected."
            )
        )
        reset = self.buttons.addButton(QDialogButtonBox.StandardButton.RestoreDefaults)
        reset.clicked.connect(lambda: self._fill_in(DEFAULT_BURN_STYLE))

    def _fill_in(self, style: BurnStyle) -> None:
        """Set the fields. A font or a colour that the lists lack is added, so that it is not lost."""
        installed = (name for name in QFontDatabase.families() if not QFontDatabase.isPrivateFamily(name))
        fonts = {"": pgettext("font", "Default"), **{name: name for name in installed}}
        fonts.setdefault(style.font, _("{font} (not installed)").format(font=style.font))
        colours = dict(_COLOURS)
        colours.setdefault(style.colour, style.colour)
        set_options(self.family, ((title, font) for font, title in fonts.items()), style.font)
        set_options(self.colour, ((title, colour) for colour, title in colours.items()), style.colour)
        self.bold.setChecked(style.bold)
        self.text_size.setValue(style.size)
        self.box.setCurrentIndex(self.box.findData(style.box))
        self.opacity.setValue(style.opacity)
        self.position.setCurrentIndex(self.position.findData(style.position))
        self.margin.setValue(style.margin)

    def _show_style(self) -> None:
        style = self.chosen_style()
        self.opacity.setEnabled(style.box != "none")
        self.preview.show_style(style)


class _Preview(QWidget):
    def __init__(self, picture: QImage, cues: Sequence[Cue], style: BurnStyle) -> None:
        super().__init__()
        self._picture, self._cues, self._style = picture, cues, style
        self.setMinimumSize(_PREVIEW_SIZE)
        self.setAccessibleName(_("Video with subtitles"))

    def show_style(self, style: BurnStyle) -> None:
        self._style = style
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        area = QRectF()
        area.setSize(QSizeF(self._picture.size()).scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio))
        area.moveCenter(QRectF(self.rect()).center())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(area, self._picture)
            draw_subtitles(painter, area, self._cues, self._style)


def _percentage_box(field: str, name: str, *, step: float) -> QDoubleSpinBox:
    least, most = RANGES[field]
    box = QDoubleSpinBox(minimum=least, maximum=most, singleStep=step, decimals=1 if step < 1 else 0)
    return configured(box, suffix=" %", accessibleName=name)


def _captioned(title: str, field: QWidget) -> list[QWidget]:
    """Return a caption and its field for a row's right half, where they line up with the other rows'."""
    return [configured(label(title), buddy=field, minimumWidth=70), configured(field, minimumWidth=150)]
