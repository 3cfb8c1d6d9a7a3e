"""Shows how a sentence was read."""

from dataclasses import fields, is_dataclass

from sic.grounding.language import steps
from sic.grounding.language.claims import Expected, Joined, Readings
from sic.grounding.language.phrases import Reference
from sic.grounding.language.tokens import PLACEHOLDER


def outline(parsed: object, reveal: bool = False) -> str:
    """Such as `Type(<the Name field>, {value})`. With `reveal`, values are shown."""
    match parsed:
        case steps.Either():
            return "Either(" + " | ".join(outline(reading, reveal) for reading in parsed.readings[:3]) + ")"
        case Readings():
            return outline(parsed.claims[0], reveal) + "?"
        case Joined():
            return "(" + (" and " if parsed.needs_all else " or ").join(outline(c, reveal) for c in parsed.claims) + ")"
        case steps.Expect():
            return outline(parsed.claim, reveal)
        case steps.Value():
            return f'"{parsed.text}"' if reveal else PLACEHOLDER
        case Expected():
            return f'{parsed.how} "{parsed.text}"'
        case Reference():
            return f"<{_with_scopes(parsed)}>"
        case steps.Choose():
            return f"Choose({outline(parsed.target)}, {outline(parsed.options[0])})"
        case tuple():
            return ", ".join(outline(part, reveal) for part in parsed)
    if not is_dataclass(parsed):
        return str(parsed)
    given = [(field, getattr(parsed, field.name)) for field in fields(parsed) if field.name != "said"]
    shown = (
        (f"{field.name}=" if isinstance(value, bool | int) else "") + outline(value, reveal)
        for field, value in given
        if value is not None and value != field.default
    )
    return f"{type(parsed).__name__}({', '.join(shown)})"


def _with_scopes(reference: Reference) -> str:
    return reference.text + "".join(f" / {q.relation} {_with_scopes(q.anchor)}" for q in reference.scopes)
