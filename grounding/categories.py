"""The paper's fourteen classes, plus icon."""

CONTROLS = ("button", "text_field", "text_area", "checkbox", "radio", "link", "list", "tab", "icon")
REGIONS = ("dialog", "image", "progress_bar", "toolbar", "menu_bar")
CATEGORIES = (*CONTROLS, "text", *REGIONS)

FIELDS = ("text_field", "text_area", "list")
TOGGLES = ("checkbox", "radio")

# A glyph is the drawn part of an icon, wherever it stands: alone, or in a button or a field.
MARKS = ("text", "glyph")
# Boxes of one layer do not overlap, but a line of text lies in a button, which lies in a dialog.
LAYERS = (MARKS, CONTROLS, REGIONS)
