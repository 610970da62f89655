"""A window that shows the manual, which ships with Talkcue so that it can be read offline."""

import re
from itertools import pairwise
from pathlib import Path
from urllib.parse import urljoin

from PySide6.QtCore import QEvent, Qt, QUrl
from PySide6.QtGui import QImage, QKeySequence, QShortcut, QTextDocument
from PySide6.QtWidgets import QDialog, QTextBrowser, QWidget

from talkcue.i18n import _
from talkcue_app.ui import theme
from talkcue_app.ui.keys import with_own_keys
from talkcue_app.ui.widgets import STRETCH, button, column, row, scaled_font
from talkcue_resources import manual_folder

FIRST_PAGE = "start.md"
CONTENTS_PAGE = "README.md"
_PICTURE_WIDTH = 760  # at most, so that a picture fits the window at its first size
_STYLE = """
a {{ color: {accent}; }}
h2, h3 {{ margin-top: 22px; }}
pre, th {{ background: {window}; }}
pre {{ white-space: pre-wrap; }}
table {{ border-collapse: collapse; margin-top: 8px; }}
td, th {{ border: 1px solid {line}; padding: 5px; text-align: left; }}
"""


class ManualWindow(QDialog):
    """The manual, with buttons to go back and to its list of pages. It leaves the editor usable."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.browser = _PageBrowser()
        back = button(_("&Back"), self.browser.backward)
        back.setEnabled(False)
        self.browser.backwardAvailable.connect(back.setEnabled)
        QShortcut(QKeySequence.StandardKey.Back, self, self.browser.backward)
        contents = button(_("&All pages"), lambda: self.show_page(CONTENTS_PAGE))
        buttons = row(back, contents, STRETCH, button(_("Close"), self.close))
        self.setLayout(column(self.browser, buttons, margin=12, spacing=10))
        self.setWindowTitle(_("Talkcue manual"))
        self.resize(880, 700)

    def show_page(self, page: str) -> None:
        """Bring the window to the front, on the page with this path in the manual's folder."""
        self.browser.setSource(QUrl.fromLocalFile(manual_folder() / page))
        self.browser.setFocus()
        self.show()
        self.raise_()
        self.activateWindow()


class _PageBrowser(QTextBrowser):
    """Shows Markdown pages as HTML. Qt's own Markdown reader gives headings no anchors to link to."""

    def __init__(self) -> None:
        super().__init__(openExternalLinks=True)
        self.setAccessibleName(_("Talkcue manual"))
        self.setFont(scaled_font(self.font(), 1.1))
        self.document().setDocumentMargin(24)
        self._use_theme()

    def doSetSource(self, url: QUrl | str, /, type: QTextDocument.ResourceType | None = None) -> None:
        super().doSetSource(url, QTextDocument.ResourceType.HtmlResource)

    def loadResource(self, type: int, url: QUrl | str, /) -> str | QImage:
        path = Path(QUrl(url).toLocalFile())
        if type == QTextDocument.ResourceType.ImageResource.value:
            return self._picture(path)
        return page_as_html(path)

    def changeEvent(self, event: QEvent, /) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and not self.source().isEmpty():
            self._use_theme()
            self.reload()

    def _use_theme(self) -> None:
        colours = theme.current()
        style = _STYLE.format(accent=colours.accent, window=colours.window, line=colours.line)
        self.document().setDefaultStyleSheet(style)

    def _picture(self, path: Path) -> QImage:
        """Return the picture at the width of the text, with as many pixels as this screen can show."""
        picture = QImage(path)
        density = self.devicePixelRatioF()
        width = min(picture.width(), round(_PICTURE_WIDTH * density))
        scaled = picture.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
        scaled.setDevicePixelRatio(density)
        return scaled


def page_as_html(page: Path) -> str:
    """Return a page of the manual as HTML, with headings' anchors, absolute links and this system's keys."""
    from markdown_it import MarkdownIt  # which would slow the window's start

    markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
    blocks = markdown.parse(page.read_text("utf-8"))
    for block, content in pairwise(blocks):
        if block.type == "heading_open":
            block.attrSet("id", heading_anchor(content.content))
        for token in content.children or ():
            if token.type == "text":
                token.content = with_own_keys(token.content)
            for attribute in {"href", "src"} & token.attrs.keys():
                token.attrSet(attribute, urljoin(page.as_uri(), str(token.attrs[attribute])))
    html: str = markdown.renderer.render(blocks, markdown.options, {})
    return html


def heading_anchor(heading: str) -> str:
    """Return the anchor that GitHub gives a heading, so that one link works there and in the window."""
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")
