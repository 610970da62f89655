"""Keeps the open project to its client's ban on machine translation, whenever that was added."""

from talkcue.clients.bans import enforce_clients_ban
from talkcue.editing.translation.machine import post_editing_report
from talkcue.i18n import _
from talkcue_app.editor.state.event_loop import EventLoop
from talkcue_app.editor.state.messages import Messages
from talkcue_app.editor.state.session import ProjectSession

LOOK_EVERY_MS = 1000


class ClientBan:
    """Looks at the client on opening, after each change and every second, since any process may edit it.

    Taking up a ban is no step that could be undone: it is the client's decision, and not the person's edit.
    """

    def __init__(self, loop: EventLoop, session: ProjectSession, messages: Messages) -> None:
        self._session, self._messages = session, messages
        self._timer = loop.timer(self._follow)
        session.settled.connect(self._follow)
        self._follow()

    def close(self) -> None:
        self._session.settled.disconnect(self._follow)
        self._timer.stop()

    def _follow(self) -> None:
        if not self._session.document.settings.client:
            return
        self._timer.start(LOOK_EVERY_MS)
        before = self._session.document
        patch = enforce_clients_ban(before)
        if not patch:
            return
        if self._session.is_typing:
            self._session.commit_typing()  # which settles the document, and so comes back here
            return
        after = patch.applied_to(before)
        is_news = after.settings.machine_targets != before.settings.machine_targets
        self._session.receive(patch, needs_saving=is_news)
        if is_news:
            message = _(
                "{client} now forbids machine translation. What you had not edited or checked is removed."
            )
            self._messages.warn(message.format(client=after.settings.client))
            if report := post_editing_report(after):
                self._messages.warn(report)
