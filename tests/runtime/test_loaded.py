import weakref
from types import SimpleNamespace

from pressmark.runtime import loaded
from pressmark.runtime.loaded import Loaded, Pin


class Mapped:
    def __init__(self, reference):
        self.itself = self


def test_a_superseded_version_is_let_go_unless_it_is_asked_for_by_number(monkeypatch):
    state = SimpleNamespace(current=1)
    monkeypatch.setattr(loaded, "broker", lambda: SimpleNamespace(stamp=lambda _: state.current))
    versions = Loaded(
        "things", lambda name: Pin(name if "@" in name else f"{name}@{state.current}", ""), Mapped
    )
    first = weakref.ref(versions.get("a")[1])
    state.current = 2
    second = weakref.ref(versions.get("a")[1])
    versions.get("a@2")
    state.current = 3
    versions.get("a")
    assert (first(), second() is None) == (None, False)
