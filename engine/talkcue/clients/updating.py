"""Saves a client together with the files that it has sent for its memory."""

from collections.abc import Callable, Sequence
from pathlib import Path

from talkcue.clients.model import Client
from talkcue.clients.store import check_client, save_client
from talkcue.memory.manage import import_files
from talkcue.memory.store import users_memory


def save_with_memory_files(
    client: Client, paths: Sequence[Path], on_notice: Callable[[str], None], encoding: str | None = None
) -> Client:
    """Save the client, and add the files' pairs to its memory. If a file cannot be read, neither is done.

    A TMX file names its languages. Any other is taken to be in the client's usual ones.
    """
    check_client(client)
    is_all_tmx = all(path.suffix.lower() == ".tmx" for path in paths)
    target = None if is_all_tmx else next(iter(client.targets), None)
    for notice in import_files(users_memory(client.name), paths, client.language, target, encoding):
        on_notice(notice)
    return save_client(client)
