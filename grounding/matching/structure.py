"""What belongs to what on a page: labels, rows, columns, sections and lists of like things."""

import itertools
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from sic.grounding.boxes import holds
from sic.grounding.language.kinds import POPUPS, TOGGLES, VALUED, Kind
from sic.grounding.policy import Area
from sic.grounding.scene import Node, Scene

ITEMS = frozenset("row item option treeitem menuitem".split())
CELLS = frozenset("cell rowheader columnheader".split())
BOUNDS = frozenset("dialog menu listbox section group form sidebar header footer main frame page alert".split())
CHROME = ("navigation", "header", "footer", "toolbar", "tablist")
# Words that mark a part of a thing, or its wrapper, rather than the thing.
PART_HINTS = frozenset("backdrop mask overlay icon btn button link toggle toggler trigger close has with no".split())
STEP = 0.11
TRAILING = 300


class Structure:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self._labels: dict[Node, Node | None] = {}
        self._areas: dict[Node, tuple[Area, ...]] = {}
        self._shapes: dict[Node, Counter[str]] = {}
        self._headers: dict[Node, list[Node]] = {}
        self._rows: dict[Node, list[list[Node]]] = {}
        self._of_kind: dict[Kind, list[tuple[Node, float]]] = {}

    # Layers

    @cached_property
    def popups(self) -> list[Node]:
        """Open dialogs and menus."""
        floats = [node for node in self.scene.nodes if node.role in POPUPS or "floating" in node.states]
        return [n for n in floats if n.role == "dialog" or (self._floats(n) and self._is_popup(n))]

    def _is_popup(self, node: Node) -> bool:
        is_small = node.width * node.height < 0.8 * self.scene.view[2] * self.scene.view[3]
        words = {"modal", "dialog", "popup", "popover", "dropdown", "calendar", "popper"}
        return node.role in POPUPS or (is_small and node.end > node.index + 1 and bool(words & node.hint_keys))

    @staticmethod
    def _floats(node: Node) -> bool:
        layer = next((outer for outer in node.lineage() if "floating" in outer.states), None)
        return bool(layer and (layer.depth >= node.depth - 3) and not node.enclosing("sidebar"))

    def is_behind(self, node: Node) -> bool:
        """Under the backdrop of a dialog."""
        return "veiled" in self.scene.root.states and not any("front" in outer.states for outer in node.lineage())

    def layer_cost(self, node: Node) -> float:
        """What is open outranks what lies behind it."""
        if self.is_behind(node) or "covered" in node.states:
            return 3
        return -0.35 * min(sum(popup.holds(node) for popup in self.popups), 2)

    # Kinds

    def of_kind(self, kind: Kind) -> list[tuple[Node, float]]:
        """The rows, dialogs or the like of the scene, each with how doubtful it is that it is one."""
        if kind not in self._of_kind:
            self._of_kind[kind] = list(self._find_kind(kind))
        return self._of_kind[kind]

    def _find_kind(self, kind: Kind) -> Iterator[tuple[Node, float]]:
        nodes, found = self.scene.nodes, list[Node]()
        if kind.name == "table head":
            yield from ((row, 0) for row in nodes if row.role == "row" and self.is_heading_row(row))
        sure = [node for node in nodes if node.role in kind.roles]
        for node in nodes:
            if node.role in kind.roles:
                cost = 0.0
            elif self._is_hinted(node, kind) and not any(node.holds(inner) for inner in sure):
                cost = 0.1
            elif (
                kind.name in ("dialog", "menu") and node in self.popups and not any(map(node.holds, sure))
            ) or node.role in kind.tolerated:
                cost = 0.3
            else:
                continue
            # Parts of a thing carry its class names too.
            is_part = cost == 0.1 and any(outer.holds(node) for outer in found[-3:]) and kind.name != "section"
            if not is_part and (kind.name != "message" or self.scene.text(node.index, node.end)):
                found += [node] * (cost < 0.3 and (kind.extent == "region" or not self._holds_many(node)))
                yield node, cost

    def _holds_many(self, node: Node) -> bool:
        return any(self.has_likes(child) and len(child.children) > 1 for child in node.children)

    def _is_hinted(self, node: Node, kind: Kind) -> bool:
        if not (node.hints and kind.hints & node.hint_keys) or node.role == "page":
            return False
        if kind.name == "message":
            if node.enclosing("heading") or "title" in node.hint_keys:
                return False
            holds_field = any(inner.role in VALUED | TOGGLES for inner in self.scene.within(node)[:60])
            return (
                not node.control and not holds_field and node.end - node.index < 40 and node.role not in ITEMS | CELLS
            )
        if node.control is node or (kind.extent == "region" and node.end - node.index < 3):
            return kind.extent == "item" and node.height > 40
        if kind.name == "dialog":
            return any("floating" in outer.states for outer in node.lineage())
        if kind.name == "sidebar":
            return node.width < self.scene.view[2] * 0.6
        return kind.name not in ("header", "toolbar", "footer", "navigation") or node.height < 400 or node.width < 400

    # Labels

    def label_of(self, control: Node) -> Node | None:
        """The text that names a control by standing beside or above it, where the page does not say."""
        if control not in self._labels:
            is_named = control.label or (control.role in TOGGLES and self.scene.words(control))
            self._labels[control] = None if is_named else self._nearest_label(control)
        return self._labels[control]

    def _nearest_label(self, control: Node) -> Node | None:
        searched, label, trailing = control, None, list[tuple[float, Node]]()
        for level, outer in enumerate(control.lineage()):
            around = self.scene.nodes[max(outer.index, searched.index - 60) : searched.index]
            around += self.scene.nodes[searched.end : min(outer.end, searched.end + 30)]
            if outer.role == "page" and "pixels" in outer.states:
                around = outer.children
            rivals = [n for n in around if n.role in VALUED | TOGGLES]
            texts = [n for n in around if n.piece and any(map(str.isalpha, n.piece)) and self._may_label(n, control)]
            costs = [(cost, n) for n in texts if (cost := _label_cost(n, control, rivals)) is not None]
            # What follows a field is its label only if nothing further out comes before it.
            if costs := costs + trailing:
                cost, best = min(costs, key=lambda pair: pair[0])
                label = best.parent if best.parent and self._is_one_line(best.parent) else best
                if cost < TRAILING:
                    return label
                trailing = costs
            if level > 6 or (outer is not control and outer.role in BOUNDS - {"group"}):
                break
            if outer.role == "row" and self.header_of(control):
                break
            searched = outer
        return label

    def _is_one_line(self, node: Node) -> bool:
        inner = self.scene.within(node)
        is_plain = len(inner) < 8 and not any(n.role in VALUED | TOGGLES | {"button"} for n in inner)
        return is_plain and "\n" not in self.scene.text(node.index, node.end)

    @staticmethod
    def _may_label(text: Node, control: Node) -> bool:
        owner = text.control
        return (
            owner is None
            or (owner.role == "link" and not is_opener(owner))
            or (owner.holds(control) and owner.role not in VALUED)
        )

    # Tables

    @staticmethod
    def is_heading_row(row: Node) -> bool:
        cells = [cell for cell in row.children if cell.role in CELLS]
        return "head" in row.states or (bool(cells) and all(cell.role == "columnheader" for cell in cells))

    def rows_of(self, table: Node) -> list[list[Node]]:
        """Its data rows from the top down, each as its parts: pinned columns split a row."""
        if table not in self._rows:
            rows = [n for n in self.scene.within(table) if n.role == "row" and self.table_of(n) is table]
            lines: list[list[Node]] = []
            for row in sorted(rows, key=lambda row: (round(row.box[1]), row.box[0])):
                if self.is_heading_row(row) or "foot" in row.states or not row.children:
                    continue
                if lines and abs(lines[-1][0].box[1] - row.box[1]) < 2 and not lines[-1][0].in_column_with(row):
                    lines[-1].append(row)
                else:
                    lines.append([row])
            self._rows[table] = lines
        return self._rows[table]

    def table_of(self, node: Node) -> Node | None:
        table = node.enclosing("table")
        return next((whole for whole, parts in self._split_tables if table in parts), table)

    @cached_property
    def _split_tables(self) -> list[tuple[Node, list[Node]]]:
        """A table whose heading or pinned columns are tables of their own, as the box around them all."""
        groups: list[tuple[Node, list[Node]]] = []
        tables = self.scene.with_role("table")
        for first, second in itertools.pairwise(tables):
            rows = [n for n in self.scene.within(first) if n.role == "row"]
            is_head = all(map(self.is_heading_row, rows)) and -3 < second.box[1] - first.box[3] < 20
            is_pinned = abs(first.box[1] - second.box[1]) < 2 and abs(first.box[2] - second.box[0]) < 3
            if rows and not first.holds(second) and (is_head or (is_pinned and abs(first.height - second.height) < 3)):
                parts = [*(groups.pop()[1] if groups and first in groups[-1][1] else [first]), second]
                groups.append((next(outer for outer in parts[0].lineage() if outer.holds(second)), parts))
        return groups

    @cached_property
    def tables(self) -> list[Node]:
        return list(dict.fromkeys(filter(None, map(self.table_of, self.scene.with_role("table")))))

    def parts_of(self, row: Node) -> list[Node]:
        table = self.table_of(row) if row.role == "row" else None
        return next((parts for parts in self.rows_of(table) if row in parts), [row]) if table else [row]

    def headers_of(self, table: Node) -> list[Node]:
        if table not in self._headers:
            inner = self.scene.within(table)
            self._headers[table] = [n for n in inner if n.role == "columnheader" and self.table_of(n) is table]
        return self._headers[table]

    def header_of(self, node: Node) -> Node | None:
        """The lowest heading with words that stands over it."""
        cell = node.enclosing(*CELLS)
        table = cell and self.table_of(cell)
        if not (cell and table):
            return None
        x = min(cell.point[0], cell.box[0] + 20)
        over = [h for h in self.headers_of(table) if h.box[0] <= x < h.box[2] and h.box[1] != cell.box[1]]
        worded = [h for h in over if h is not cell and (self.scene.words(h) or h.names)]
        return min(worded, key=lambda h: (round(h.width), h.box[1]), default=None)

    def column_of(self, header: Node) -> list[Node]:
        table = self.table_of(header)
        rows = [part for parts in self.rows_of(table) for part in parts] if table else []
        cells = (cell for row in rows for cell in self.scene.within(row) if cell.role in CELLS)
        return [cell for cell in cells if self.header_of(cell) is header]

    # Like things

    def has_likes(self, node: Node) -> bool:
        if not node.parent or not node.shape:
            return False
        if node.parent not in self._shapes:
            self._shapes[node.parent] = Counter(child.shape for child in node.parent.children)
        return self._shapes[node.parent][node.shape] > 1

    def is_item(self, node: Node) -> bool:
        """One of several like things that each stand for something else, as cards do and a row's cells do not."""
        if node.role in ITEMS:
            return True
        if node.role in CELLS or not node.children or not node.parent or not self.has_likes(node):
            return False
        likes = [n for n in node.parent.children if n.shape == node.shape and n is not node][:8]
        kinds = self._make_of(node)
        return any(
            len(kinds & (other := self._make_of(like))) * 2 > len(kinds | other) and like.children for like in likes
        ) and (node.end - node.index > 2)

    def _make_of(self, node: Node) -> set[tuple[str, str]]:
        return {
            (inner.role, inner.shape) for inner in self.scene.nodes[node.index + 1 : min(node.end, node.index + 25)]
        }

    def item_of(self, node: Node) -> Node | None:
        for outer in node.lineage():
            if self.is_item(outer):
                return outer
            if outer.role in ("dialog", "page"):
                break
        return None

    def collections(self) -> list[list[Node]]:
        """Each table's rows, and each other run of like things."""
        found = [[parts[0] for parts in self.rows_of(table)] for table in self.tables]
        for node in self.scene.nodes:
            if node.role != "table" and node.children:
                items = [c for c in node.children if c.role != "row" and c.children and self.is_item(c)]
                items = items or [c for c in node.children if c.role in ITEMS - {"row"}]
                common = Counter(item.shape for item in items).most_common(1)
                found.append([c for c in items if c.role in ITEMS or c.shape == common[0][0]])
        return [items for items in found if items]

    # Sections

    def is_title(self, node: Node) -> bool:
        return bool(node.enclosing("heading")) or "bold" in node.states or node.size > self.usual_size * 1.12

    @cached_property
    def usual_size(self) -> float:
        sizes = Counter(leaf.size for leaf in self.scene.leaves[:400])
        return sizes.most_common(1)[0][0] if sizes else 16

    def areas_of(self, anchor: Node) -> tuple[Area, ...]:
        """Ever wider runs of nodes that belong to a text, as far as its row, card or section goes."""
        if anchor not in self._areas:
            runs = list(self._widening(anchor))
            self._areas[anchor] = tuple(Area(start, end, STEP * min(level, 8)) for level, start, end in runs)
        return self._areas[anchor]

    def _widening(self, anchor: Node) -> Iterator[tuple[int, int, int]]:
        heading, current, level = anchor.enclosing("heading"), anchor, 0
        yield level, anchor.index, anchor.end
        while outer := current.parent:
            is_more = current.box[3] > anchor.box[3] + max(anchor.height, 24) or current.box[1] < anchor.box[1] - 30
            if current.role == "row" and not (heading or (self.is_heading_row(current) and len(current.children) < 2)):
                yield from ((level, part.index, part.end) for part in self.parts_of(current))
                return
            if current is not anchor and (current.role in BOUNDS or "framed" in current.states) and is_more:
                return
            if (
                self.is_item(current)
                and (current is not anchor or current.role in ITEMS)
                and not (
                    heading
                    and not is_more
                    and current.role not in ITEMS
                    and not self._next_peer(anchor, current, outer)
                )
            ):
                yield from ((level + 1, n.index, n.end) for n in self._nested_under(current))
                return
            level += 1
            if peer := self._next_peer(anchor, current, outer):
                yield level, current.index, peer.index
                return
            if outer.role in ("page", "main", "frame") or self._follows_peer(anchor, current, outer):
                if self.is_title(anchor) or outer.role == "frame":
                    yield level, current.index, outer.end
                return
            yield level, outer.index, outer.end
            current = outer

    def _nested_under(self, item: Node) -> list[Node]:
        """A submenu that follows its entry."""
        following = self.scene.nodes[item.end : item.end + 1]
        return [n for n in following if n.parent is item.parent and n.role in ("list", "menu", "group")]

    def _is_peer(self, anchor: Node, other: Node) -> bool:
        if heading := anchor.enclosing("heading"):
            return other.role == "heading" and other.size >= heading.size and other is not heading
        is_alike = other.shape == anchor.shape and other.size == anchor.size and other.role == anchor.role
        return is_alike and bool(other.piece) and self.is_title(anchor) and self.is_title(other)

    def _next_peer(self, anchor: Node, current: Node, outer: Node) -> Node | None:
        """The branch in which the next section starts."""
        later = (child for child in outer.children if child.index > current.index)
        return next((c for c in later if any(self._is_peer(anchor, n) for n in self.scene.within(c)[:4])), None)

    def _follows_peer(self, anchor: Node, current: Node, outer: Node) -> bool:
        earlier = (child for child in outer.children if child.index < current.index)
        return any(self._is_peer(anchor, n) for child in earlier for n in self.scene.within(child)[:4])

    def headings_over(self, node: Node) -> list[Node]:
        """Those of the sections that it is in."""
        earlier = [h for h in self._headings if h.index < node.index][-12:]
        return [h for h in earlier if any(area.holds(node) for area in self.areas_of(h))]

    @cached_property
    def _headings(self) -> list[Node]:
        return self.scene.with_role("heading")


def is_opener(node: Node) -> bool:
    """Whether it opens a list, by its state or by the page's own word for it."""
    is_coded = any(key.startswith(("select", "dropdown", "combo")) and key != "selected" for key in node.hint_keys)
    return node.role in ("button", "clickable", "link") and ("opener" in node.states or is_coded)


def _label_cost(text: Node, control: Node, rivals: list[Node]) -> float | None:
    """In pixels. None if it is not where a label stands, or is nearer to another control."""
    (x1, y1, x2, y2), (left, top, right, _) = text.box, control.box
    is_toggle = control.role in TOGGLES
    if control.role == "textarea" and holds(control.box, text.point):
        return None
    if control.role == "slider" and y2 <= top + 6:
        left = min(left, x1)  # its handle may be anywhere along the track
    if text.in_line_with(control) and (control.height < 70 or y1 < top + 40 or x2 <= left):
        between = [r for r in rivals if r.in_line_with(control) and min(x2, right) <= r.point[0] <= max(x1, left)]
        if between:
            return None
        if x1 >= right - 4:
            return (
                x1 - right if is_toggle and x1 - right < 60 else TRAILING + 4 + x1 - right if x1 - right < 30 else None
            )
        if x2 <= left + 4:
            is_taken = any(r.role in TOGGLES and r.in_line_with(text) and -4 < x1 - r.box[2] < 30 for r in rivals)
            return None if is_taken and is_toggle else 62 * is_toggle + 10 + (left - x2) * 0.06
        return 15 if y1 < top + control.height * 0.3 else None
    if -6 < top - y2 < 48 and x1 < right and x2 > left - 30:
        between = [r for r in rivals if r.in_column_with(control) and y1 <= r.point[1] <= top]
        return None if between else 20 + 80 * is_toggle + (top - y2) + abs(x1 - left) * 0.1
    return None
