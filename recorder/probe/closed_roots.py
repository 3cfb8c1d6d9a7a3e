"""Opens closed shadow roots to the page probe, through Chromium's DevTools protocol."""

from collections.abc import Callable, Iterator
from typing import Any

Send = Callable[[str, dict[str, Any]], Any]
EXPOSE = """function () {
  Object.defineProperty(this.host, Symbol.for("sic.closedRoot"), { value: this, configurable: true });
}"""


def reveal_closed_roots(send: Send, context: int | None = None) -> bool:
    """Whether there were any. `context` is the JavaScript world in which the probe runs."""
    # The flat form, since Chromium cannot send a deeply nested tree.
    send("DOM.enable", {})
    nodes = send("DOM.getFlattenedDocument", {"depth": -1, "pierce": True})["nodes"]
    roots = list(_closed_roots(nodes))
    for root in roots:
        world = {"executionContextId": context} if context else {}
        handle = send("DOM.resolveNode", {"backendNodeId": root, **world})["object"]["objectId"]
        send("Runtime.callFunctionOn", {"objectId": handle, "functionDeclaration": EXPOSE})
    send("DOM.disable", {})
    return bool(roots)


def _closed_roots(nodes: list[dict[str, Any]]) -> Iterator[int]:
    for node in nodes:
        yield from (root["backendNodeId"] for root in node.get("shadowRoots", []) if root["shadowRootType"] == "closed")
