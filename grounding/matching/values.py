"""Finds the value that a label stands for."""

import re

from sic.grounding.language.kinds import TOGGLES, VALUED
from sic.grounding.language.phrases import Name
from sic.grounding.language.words import WORD, keys_of
from sic.grounding.matching.structure import CELLS, Structure
from sic.grounding.scene import Node

_AMOUNT = r"[-−+]?[$€£]?\d[\d.,:/]*\s?(?:%|[kKM]\b)?"


def is_figure(text: str) -> bool:
    return bool(re.fullmatch(rf"\(?{_AMOUNT}\)?(?: ?[A-Z€£]{{1,3}})?", text))


def value_beside(label: Node, structure: Structure) -> tuple[Node, str | None] | None:
    """The node with the value, and the value itself where it is only part of that node's text."""
    scene, own = structure.scene, structure.scene.words(label)
    holder = label.enclosing("label")
    if holder and any(n.role in TOGGLES for n in scene.within(holder)):
        return None  # it names its checkbox, and not what follows
    for outer in label.lineage():
        if scene.words(outer).strip(" :*") != own.strip(" :*") or any(n.role in VALUED for n in scene.within(outer)):
            break
        label = outer
    if not (parent := label.parent):
        return None
    siblings = [n for n in parent.children if n is not label and (scene.words(n) or n.role in CELLS | VALUED)]
    later = [n for n in parent.children if n.index > label.index and (n in siblings or _has_field(n, structure))]
    if label.role in CELLS | {"term"}:
        cells = [n for n in parent.children if n.role in CELLS]
        is_pair = label.role in ("term", "rowheader") or own.endswith(":") or (len(cells) == 2 and cells[0] is label)
        following = later[0] if later and is_pair and not structure.header_of(label) else None
        following = following or (later[0] if later and len(cells) == 2 and cells[0] is label else None)
        return (_field_or_whole(following, structure), None) if following else None
    if "pixels" in scene.root.states or "painted" in label.states:
        right = [n for n in later if n.in_line_with(label) and n.box[0] >= label.box[2] - 4]
        below = [n for n in later if n.in_column_with(label) and 0 <= n.box[1] - label.box[3] + 4 < label.height * 2]
        nearest = sorted(right, key=lambda n: n.box[0]) or below
        return (nearest[0], None) if nearest else None
    if later and later[0].role == "button" and not own.endswith(":") and not is_figure(scene.words(later[0])):
        return None
    if later and _starts_inline(later[0], structure) and not _has_field(later[0], structure):
        line = scene.text(later[0].index, parent.end).split("\n")[0]
        # The next label on the same line ends it.
        stop = next((scene.words(n) for n in later[1:] if scene.words(n).endswith(":")), None)
        return later[0], (line.partition(stop)[0] if stop else line).strip(" :|,·")
    figures = [n for n in siblings if re.match(_AMOUNT, scene.words(n)) and len(scene.words(n)) < 30]
    if len(siblings) == 1 and figures and not later:
        return figures[0], None
    is_alike = later and later[0].shape == label.shape and len(siblings) > 1 and not own.endswith(":")
    if not later or (is_alike and later[0] not in figures) or (later[0].role in ("button", "heading") and not figures):
        return None
    following = later[0]
    if label.control and not own.endswith(":") and following not in figures:
        return None
    return _field_or_whole(following, structure), None


def _starts_inline(node: Node, structure: Structure) -> bool:
    first = next((n for n in structure.scene.within(node) if n.piece), None)
    return bool(first and first.gap != "\n")


def _has_field(node: Node, structure: Structure) -> bool:
    return any(inner.role in VALUED for inner in structure.scene.within(node)[:30])


def _field_or_whole(node: Node, structure: Structure) -> Node:
    fields = [inner for inner in structure.scene.within(node) if inner.role in VALUED]
    return fields[0] if len(fields) == 1 else node


def value_within(name: Name, text: str) -> str | None:
    """The 118.40 of "Total: 118.40" for "total", or the 5 of "5 users" for "users"."""
    spans = [match.span() for match in WORD.finditer(text) if set(keys_of(match[0])) & name.telling]
    if not spans:
        return None
    start = end = spans[0][0]
    for first, last in spans:
        if len(text[end:first]) > 6:
            break
        end = last
    before, rest = text[:start], text[end:]
    if labelled := re.match(r"[^:=\d]{0,12}?\s*[:=]\s*(.+)", rest):
        return re.split(r"\s*[|·•;]\s|,?\s+[A-Z][\w ]{0,20}:\s", labelled[1])[0].strip()
    if counted := re.search(rf"({_AMOUNT})\s*$", before) or re.match(rf"\s*\(?({_AMOUNT})\)?\s*$", rest):
        return counted[1].strip()
    return None
