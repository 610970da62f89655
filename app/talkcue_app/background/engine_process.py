"""The process that holds the engine, and so each model once, for the editor and the batch."""

from talkcue.memory.store import memory_to_reuse
from talkcue.models.language_models import chosen_language_model
from talkcue.pipeline import Engine
from talkcue.translate.backends.server.config import server_in_use
from talkcue_app.background.consent import OnRequest
from talkcue_app.background.host_process import HostProcess

_NICENESS = 5  # typing comes before recognition


class EngineProcess(HostProcess[Engine]):
    """Runs functions on an engine that uses the person's server or language model, and translation memory."""

    def __init__(self, on_request: OnRequest | None = None) -> None:
        super().__init__(_make_engine, niceness=_NICENESS, on_request=on_request)


def _make_engine() -> Engine:
    from talkcue.translate.with_memory import MemoryAdapter  # the window's process has no use for it

    return Engine(
        server=server_in_use,
        language_model=chosen_language_model,
        memory_adapter=MemoryAdapter(lambda source, target, client: memory_to_reuse(client)),
    )
