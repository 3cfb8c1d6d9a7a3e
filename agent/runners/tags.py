"""Chooses scenarios by an expression such as `@smoke and not (@slow or @wip)`."""

import ast
import re

from sic.grounding.errors import SicError

_OPERATORS = {"and": "and", "or": "or", "not": "not", ",": "or", "(": "(", ")": ")"}


def satisfies(tags: frozenset[str], expression: str) -> bool:
    words = re.findall(r"[(),]|[^\s(),]+", expression)
    logic = " ".join(_OPERATORS.get(word.lower(), str(word.removeprefix("@") in tags)) for word in words)
    try:
        return _value(ast.parse(logic, mode="eval").body)
    except SyntaxError:
        raise SicError("bad_option", f'"{expression}" is not an expression such as "@smoke and not @slow".') from None


def _value(node: ast.expr) -> bool:
    match node:
        case ast.Constant():
            return bool(node.value)
        case ast.UnaryOp():
            return not _value(node.operand)
        case ast.BoolOp():
            values = [_value(part) for part in node.values]
            return all(values) if isinstance(node.op, ast.And) else any(values)
    raise SyntaxError
