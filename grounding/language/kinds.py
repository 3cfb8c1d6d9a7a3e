"""The nouns for things on a page, and which roles each may mean."""

from dataclasses import dataclass, field
from typing import Literal

Extent = Literal["point", "item", "region"]

PRESSED = frozenset("button link tab menuitem option treeitem clickable".split())
TYPED = frozenset("field textarea combobox".split())
LISTS = frozenset("select combobox listbox".split())
TOGGLES = frozenset("checkbox radio switch".split())
VALUED = TYPED | LISTS | {"slider", "file"}
CONTROLS = PRESSED | TOGGLES | (VALUED - {"listbox"})
WRITTEN = frozenset("text heading label term definition cell columnheader rowheader".split())
POPUPS = frozenset("dialog menu listbox".split())


@dataclass(frozen=True)
class Kind:
    name: str
    roles: frozenset[str] = field(repr=False)
    tolerated: frozenset[str] = field(repr=False)
    """Roles that people also call so, such as a link drawn as a button."""
    hints: frozenset[str] = field(repr=False)
    """Words in a page's own class names that mark one, where it has no role."""
    extent: Extent = field(repr=False)
    """An item is one of many alike and is known by what it holds. A region is known by its title."""


_ANY_PRESSED = " ".join(sorted(PRESSED))
_ANY_WRITTEN = " ".join(sorted(WRITTEN))
# name: nouns, roles, tolerated roles, hints
_POINTS = {
    "button": ("button, btn, action, push button, toggle button, toolbar button, menu button, dropdown button",
               "button", f"{_ANY_PRESSED} icon select switch radio file", "btn button"),
    "link": ("link, hyperlink, nav link, navigation link, breadcrumb, breadcrumb link, menu link", "link",
             _ANY_PRESSED, ""),
    "tab": ("tab", "tab", f"{_ANY_PRESSED} radio text", "tab"),
    "icon": ("icon, icon button, symbol, glyph, sign", "icon", f"{_ANY_PRESSED} image switch checkbox", ""),
    "entry": ("menu item, menu entry, menu option, option, choice, item, entry, command, suggestion, node, folder,"
              " nav item, navigation item, tree item, tree node",
              "menuitem option treeitem radio", f"{_ANY_PRESSED} checkbox switch text", ""),
    "opener": ("menu, page, section, view, screen, panel, accordion, group, area, dropdown, dropdown menu, filter,"
               " version, mode, toggle, list",
               "", _ANY_PRESSED, ""),
    "field": ("field, input, box, text field, text box, textbox, input field, input box, text input, bar, filter,"
              " form field, number field, date field, picker, date picker, setting",
              "field textarea combobox", "select listbox slider file checkbox", ""),
    "editor": ("text area, textarea, editor, code editor, text editor, area, editor pane", "textarea", "field", ""),
    "dropdown": ("dropdown, drop-down, drop down, select, select box, selector, combo box, combobox, picker, list,"
                 " dropdown list, drop-down list, dropdown menu, drop-down menu, menu, filter, list box, listbox,"
                 " multi-select, multiselect, pulldown, select list, dropdown field, setting",
                 "select combobox listbox", "button field clickable", ""),
    "checkbox": ("checkbox, check box, tick box, tickbox, box, setting, filter", "checkbox", "switch", ""),
    "switch": ("switch, toggle, toggle switch, setting", "switch checkbox", f"{_ANY_PRESSED} radio", ""),
    "radio": ("radio, radio button, radio option", "radio", "", ""),
    "slider": ("slider, handle, thumb, knob, range, slider handle", "slider", "", ""),
    "control": ("control, element, one", " ".join(sorted(CONTROLS)), _ANY_WRITTEN, ""),
    "heading": ("heading, title, headline, header, caption, subheading, page title, page heading, main heading,"
                " page header, title bar, section heading, subtitle", "heading", "", "title heading headline"),
    "column heading": ("column header, column heading, column title, header, heading, column, header cell,"
                       " column name", "columnheader", "", ""),
    "cell": ("cell", "cell rowheader", "", ""),
    "number": ("number, figure, count, amount, percentage, percent", "", "", ""),
    "text": ("text, word, words, label, string, phrase, wording, sentence, paragraph, line, note, hint",
             _ANY_WRITTEN, _ANY_PRESSED, ""),
    "tag": ("tag, chip, badge, pill, label, counter, indicator", "", f"{_ANY_WRITTEN} {_ANY_PRESSED}",
            "tag chip badge pill counter"),
    "image": ("image, picture, photo, logo, avatar, thumbnail", "image", "icon", "logo avatar"),
    "chart": ("chart, graph, plot, canvas, map, diagram", "canvas", "", "chart plot graph"),
    "spinner": ("spinner, progress bar, loader, loading indicator, loading spinner, progress indicator", "progress", "",
                "spinner loader"),
}  # fmt: skip
_ITEMS = {
    "row": ("row, line, table row, record, data row, grid row", "row", "item", ""),
    "item": ("item, entry, result, list item, list entry, search result, one", "item row", "option treeitem", "item"),
    "card": ("card, tile, widget", "", "item section group", "card tile"),
}
_REGIONS = {
    "dialog": ("dialog, modal, popup, pop-up, dialog box, dialogue, modal dialog, modal window, window, popover,"
               " overlay, prompt, confirmation, popup window", "dialog", "menu", "modal dialog popup popover"),
    "message": ("message, banner, alert, toast, notification, notice, snackbar, error, warning, confirmation,"
                " message box, flash message, status message", "alert", "",
                "alert toast notification notice flash banner snackbar message error warning success feedback"),
    "tooltip": ("tooltip, tool tip", "tooltip", "", "tooltip"),
    "menu": ("menu, dropdown, drop-down, dropdown menu, context menu, submenu, dropdown list, popup menu, suggestions,"
             " options", "menu listbox", "navigation sidebar", "menu dropdown"),
    "navigation": ("navigation, nav, navbar, nav bar, navigation bar, menu bar, menubar, navigation menu, nav menu,"
                   " tab bar, tab strip, tabs, menu, bar", "navigation tablist", "header sidebar",
                   "nav navbar navigation menu menubar"),
    "sidebar": ("sidebar, side bar, side panel, drawer, side menu, side navigation, side nav, navigation drawer",
                "sidebar", "", "sidebar drawer sidenav aside"),
    "toolbar": ("toolbar, tool bar, action bar, button bar", "toolbar", "", "toolbar"),
    "header": ("header, top bar, app bar, page header, header bar, masthead, title bar, top banner", "header", "",
               "header topbar masthead"),
    "footer": ("footer, page footer, status bar, bottom bar", "footer", "", "footer"),
    "breadcrumbs": ("breadcrumb, breadcrumbs, breadcrumb trail", "", "", "breadcrumb"),
    "pager": ("pagination, pager, paginator, pagination bar", "", "", "pagination pager paginator paging"),
    "calendar": ("calendar, date picker, datepicker", "", "", "calendar datepicker picker"),
    "table": ("table, grid, data grid, data table, spreadsheet", "table", "", ""),
    "table head": ("table header, header row, table head, grid header, heading row", "", "", ""),
    "list": ("list, results, listing, search results, result list, results list, tree, feed",
             "list table listbox tree", "menu", "list"),
    "column": ("column, lane", "", "", ""),
    "form": ("form", "form", "", "form"),
    "section": ("section, panel, pane, area, group, box, block, fieldset, region, part, tab, view, heading, container,"
                " accordion, widget, zone, frame, iframe, preview, surface, strip", "section group",
                "form dialog sidebar frame", "panel pane section"),
    "main": ("main area, main content, content area, main panel, main pane, page body", "main", "", "main content"),
    "body": ("body, message body, email body, mail body", "frame", "main", ""),
    "page": ("page, screen, site, app, application, web page, window", "page", "", ""),
}  # fmt: skip

KINDS: dict[str, Kind] = {}
NOUNS: dict[tuple[str, ...], list[Kind]] = {}
_TABLES: tuple[tuple[Extent, dict[str, tuple[str, str, str, str]]], ...] = (
    ("point", _POINTS),
    ("item", _ITEMS),
    ("region", _REGIONS),
)
for _extent, _table in _TABLES:
    for _name, (_nouns, _roles, _tolerated, _hints) in _table.items():
        KINDS[_name] = Kind(
            _name, frozenset(_roles.split()), frozenset(_tolerated.split()), frozenset(_hints.split()), _extent
        )
        for _noun in _nouns.split(","):
            NOUNS.setdefault(tuple(_noun.split()), []).append(KINDS[_name])
