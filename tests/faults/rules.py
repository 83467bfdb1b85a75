"""Faults that nobody chose: every way in which a few rules can change a scheme's page."""

import ast
from copy import deepcopy
from dataclasses import dataclass

OTHER_OPERATOR = {ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Div, ast.Div: ast.Mult, ast.Pow: ast.Mult}
OTHER_COMPARISON = {
    ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq,
    ast.Lt: ast.Gt,
    ast.Gt: ast.Lt,
    ast.LtE: ast.Gt,
    ast.GtE: ast.Lt,
}
PROBLEM_NAMES = ("problem", "p")
REFUSALS = ("__post_init__", "require", "check_", "refuse_", "axis_lengths")  # they compute no answer
STARTS = ("bench.coefficient", "bench.network", "bench.constants")  # any start is as right as another


@dataclass(frozen=True)
class Fault:
    function: str
    old: str
    new: str
    source: str  # of the whole page

    @property
    def name(self):
        return f"{self.function}: {self.old} -> {self.new}"


def changes(node):
    """What the rules make of one node."""
    match node:
        case ast.BinOp(left, operator, right) if type(operator) in OTHER_OPERATOR:
            yield ast.BinOp(left, OTHER_OPERATOR[type(operator)](), right)
            yield left  # a term or a factor is dropped
            if not isinstance(operator, ast.Pow | ast.Div):
                yield right
        case ast.BinOp(_, ast.MatMult(), right):
            yield right
        case ast.UnaryOp(ast.USub(), operand):
            yield operand
        case ast.Compare(left, [comparison], right) if type(comparison) in OTHER_COMPARISON:
            yield ast.Compare(left, [OTHER_COMPARISON[type(comparison)]()], right)
        case ast.Constant(int() | float() as number) if not isinstance(number, bool):
            yield ast.Constant(number + 1 if isinstance(number, int) else 2 * number)
        case ast.Attribute(ast.Name(name), _, ast.Load()) if name in PROBLEM_NAMES:
            yield ast.parse(f"0 * {ast.unparse(node)} + 1", mode="eval").body  # the field is ignored
        case ast.Expr(ast.Yield()):
            yield ast.Pass()


def _is_left_alone(node):
    if isinstance(node, ast.FunctionDef):
        return node.name.startswith(REFUSALS)
    if isinstance(node, ast.Call):
        return ast.unparse(node.func).startswith(REFUSALS + STARTS)
    return isinstance(node, ast.Raise | ast.Assert)


def _places(node, function=None, statement=None):
    """The nodes in the bodies of functions, each with its function's name and its statement."""
    if _is_left_alone(node):
        return
    if isinstance(node, ast.stmt):
        statement = node
    if function:
        yield node, function, statement
    children = node.body if isinstance(node, ast.FunctionDef) else ast.iter_child_nodes(node)
    for child in children:
        yield from _places(child, node.name if isinstance(node, ast.FunctionDef) else function, statement)


class _Replace(ast.NodeTransformer):
    def __init__(self, old, new):
        self.old, self.new = old, new

    def visit(self, node):
        return self.new if node is self.old else self.generic_visit(node)


def faults(source):
    tree, found = ast.parse(source), {}
    for number, (node, function, statement) in enumerate(_places(tree)):
        for choice, _ in enumerate(changes(node)):
            copy = deepcopy(tree)
            old, _, its_statement = list(_places(copy))[number]
            new = list(changes(old))[choice]
            text = ast.unparse(_Replace(old, new).visit(copy))
            after = new if its_statement is old else its_statement
            found.setdefault(text, Fault(function, *_difference(statement, after), text))
    return list(found.values())


def _difference(before, after, context=2):
    """The words of a statement that differ, with a few around them."""
    old, new = (ast.unparse(statement).splitlines()[0].split() for statement in (before, after))
    same = min(len(old), len(new))
    start = next((i for i in range(same) if old[i] != new[i]), same)
    end = next((i for i in range(same - start) if old[-1 - i] != new[-1 - i]), same - start)
    first, last = max(start - context, 0), max(end - context, 0)
    return (" ".join(words[first : len(words) - last]) for words in (old, new))
