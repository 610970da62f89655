"""How others in the room reach this computer."""

from PySide6.QtNetwork import QAbstractSocket, QNetworkInterface

from talkcue.errors import TalkcueError
from talkcue.i18n import _


def room_hosts() -> list[str]:
    """Its addresses on the local networks, those on Wi-Fi first."""
    flag = QNetworkInterface.InterfaceFlag
    interfaces = sorted(
        QNetworkInterface.allInterfaces(),
        key=lambda each: each.type() != QNetworkInterface.InterfaceType.Wifi,
    )
    hosts = [
        entry.ip().toString()
        for each in interfaces
        if each.flags() & flag.IsRunning and not each.flags() & (flag.IsLoopBack | flag.IsPointToPoint)
        for entry in each.addressEntries()
        if entry.ip().protocol() == QAbstractSocket.NetworkLayerProtocol.IPv4Protocol
    ]
    if not hosts:
        raise TalkcueError(
            _("The page cannot be opened to the room, because this computer is on no network.")
        )
    return hosts
