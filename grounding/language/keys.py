"""Names of keys, as people write them and as browsers do."""

import re

MODIFIERS = {
    "ctrl": "Control", "control": "Control", "shift": "Shift", "alt": "Alt", "option": "Alt",
    "cmd": "Meta", "command": "Meta", "meta": "Meta",
}  # fmt: skip
# Each key's Windows virtual-key code, which the DevTools protocol asks for.
CODES = {
    "Enter": 13, "Tab": 9, "Escape": 27, "Backspace": 8, "Space": 32, "PageUp": 33, "PageDown": 34,
    "ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40,
    "Delete": 46, "Home": 36, "End": 35, "Insert": 45, **{f"F{n}": 111 + n for n in range(1, 13)},
}  # fmt: skip
NAMES = {
    **{key.lower(): key for key in CODES},
    **{f"{way}{arrow}": f"Arrow{way.title()}" for way in ("left", "up", "right", "down") for arrow in ("", "arrow")},
    "esc": "Escape", "return": "Enter", "del": "Delete", "spacebar": "Space",
}  # fmt: skip
# "press Delete" means the button. The key is "the Delete key".
ALSO_BUTTONS = frozenset("delete home end insert return left right up down".split())
SHIFTED = dict(zip("`1234567890-=[]\\;',./", '~!@#$%^&*()_+{}|:"<>?', strict=True))


def chord_of(words: str, named_as_key: bool) -> str | None:
    """Playwright's spelling of a key or chord, or None if the words are not one."""
    *held, last = re.split(r"\s*[+-]\s*(?=.)", words.lower())
    last = last.replace(" ", "")
    if not all(name in MODIFIERS for name in held):
        return None
    if not (held or named_as_key) and (last in ALSO_BUTTONS or len(last) == 1):
        return None
    key = NAMES.get(last, last if len(last) == 1 else None)
    if key and len(key) == 1 and "shift" in held:
        key = SHIFTED.get(key, key.upper())
    return key and "+".join([*(MODIFIERS[name] for name in held), key])
