"""A student's calculator: it works out a formula from its text alone."""

import ast
import math
import operator

FUNCTIONS = {
    "exp": lambda x: math.exp(min(x, 700)),
    "ln": math.log,
    "sqrt": math.sqrt,
    "max": max,
    "sign": lambda x: (x > 0) - (x < 0),
    **{name: getattr(math, name) for name in ("tanh", "sin", "cos")},
}
SIGNS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}


def calculate(text):
    for shown, typed in (("−", "-"), ("×", "*"), ("^", "**"), ("√", "sqrt")):
        text = text.replace(shown, typed)
    return _value(ast.parse(text.strip(), mode="eval").body)


def _value(node):
    match node:
        case ast.Constant():
            return node.value
        case ast.UnaryOp(op=ast.USub()):
            return -_value(node.operand)
        case ast.BinOp():
            return SIGNS[type(node.op)](_value(node.left), _value(node.right))
        case ast.Call():
            return FUNCTIONS[node.func.id](*map(_value, node.args))
    raise ValueError(f"A calculator has no {ast.dump(node)}")


def read(pieces):
    """The text of typeset pieces, as it would be keyed in."""
    return "".join("^" * (piece.role == "power") + piece.text for piece in pieces if piece.role != "remark")
