import os
import time

from talkcue.live.audience import address
from talkcue.live.audience.address import RESTART_WITHIN_S, one_off_key
from waiting import until


def key_for(port):
    with one_off_key(port) as key:
        return key


def test_only_a_restart_within_minutes_on_the_same_port_keeps_the_key(home, monkeypatch):
    monkeypatch.setattr(address, "_RENEW_S", 0.01)
    path, long_ago = home / "data" / "page" / "8642.key", time.time() - RESTART_WITHIN_S - 1
    with one_off_key(8642) as first:  # a long talk
        os.utime(path, (long_ago, long_ago))
        until(lambda: path.stat().st_mtime > long_ago + 1)
    assert key_for(8642) == first != key_for(8643)
    os.utime(path, (long_ago, long_ago))
    assert key_for(8642) != first
    path.write_text("ab")
    assert len(key_for(8642)) == len(first)
