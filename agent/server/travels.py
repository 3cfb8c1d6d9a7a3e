"""Notices where the user takes the browser itself while teaching: Back, a typed address, a reload, another tab."""

from collections.abc import Iterator

from sic.agent.browsers.devtools import DevtoolsBackend
from sic.agent.errors import DialogOpen, NotYet, StepError

TYPED = frozenset({"typed", "address_bar", "auto_bookmark", "generated", "keyword", "keyword_generated"})


class Travels:
    def __init__(self, backend: DevtoolsBackend) -> None:
        self._backend = backend
        backend.send("Tab.forgetOpened")
        self._begin()

    def _begin(self) -> None:
        history = self._backend.send("Page.getNavigationHistory")
        self._entries, self._index = [entry["id"] for entry in history["entries"]], history["currentIndex"]
        self._document, _ = self._backend.main_frame().call("arrival")

    def since_last_asked(self) -> Iterator[str]:
        backend = self._backend
        try:
            history = backend.send("Page.getNavigationHistory")
        except NotYet, DialogOpen:
            raise
        except StepError:
            if not backend.send("Tab.switch", {"which": "return"}):
                raise
            yield "close the tab"
            return self._begin()
        entry, (document, way) = history["entries"][history["currentIndex"]], backend.main_frame().call("arrival")
        is_the_users = not backend.relay.page_travelled
        if document != self._document or entry["id"] != self._entries[self._index]:
            backend.relay.page_travelled = False
        if entry["id"] not in self._entries:
            yield from [f"open {entry['userTypedURL'] or entry['url']}"] * (entry["transitionType"] in TYPED)
        elif is_the_users and (moves := self._entries.index(entry["id"]) - self._index):
            yield from ["go back" if moves < 0 else "go forward"] * abs(moves)
        elif is_the_users and (unseen := sum(one["id"] not in self._entries for one in history["entries"])):
            yield from ["go back"] * unseen  # there and back between two looks
        elif is_the_users and document != self._document and way == "reload":
            yield "reload"
        self._entries, self._index = [entry["id"] for entry in history["entries"]], history["currentIndex"]
        self._document = document
        if backend.switch_tab("new"):
            yield "switch to the new tab"
            self._begin()
