"""Rules of style that ruff has no check for."""

import ast
import re

from support.folders import ROOT

SOURCE_FOLDERS = ["cli", "components", "folders", "media", "pages", "runners", "scoring", "views"]


def is_condition(node):
    if isinstance(node, ast.Call):
        return isinstance(node.func, ast.Name) and node.func.id in ("bool", "any", "all", "isinstance")
    return isinstance(node, ast.Compare | ast.BoolOp) or isinstance(getattr(node, "op", None), ast.Not)


def is_text_or_list(node):
    return isinstance(node, ast.JoinedStr | ast.List) or isinstance(getattr(node, "value", None), str)


def multiplied_by_a_condition(source):
    """Line numbers. A flag in a variable looks like a count, so this finds only conditions written out."""
    return [
        node.lineno
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.BinOp)
        and isinstance(node.op, ast.Mult)
        and is_text_or_list(node.left)
        and is_condition(node.right)
    ]


def test_no_text_or_list_is_multiplied_by_a_condition():
    assert multiplied_by_a_condition('"s" * (n > 1)\n[x] * bool(x)\n"-" * width') == [1, 2]
    paths = [*ROOT.glob("*.py"), *(path for name in SOURCE_FOLDERS for path in (ROOT / name).rglob("*.py"))]
    found = {
        str(path.relative_to(ROOT)): multiplied_by_a_condition(path.read_text("utf-8")) for path in paths
    }
    assert {name: lines for name, lines in found.items() if lines} == {}


def test_few_places_test_the_kind_of_a_benchmark():
    one_kind = re.compile(r"case Split(Benchmark|Scores)\(|isinstance\(.*(Split|Image)(Benchmark|Scores)")
    paths = [path for name in SOURCE_FOLDERS for path in (ROOT / name).rglob("*.py")]
    places = [path.name for path in paths for _ in one_kind.finditer(path.read_text("utf-8"))]
    assert 0 < len(places) <= 8, places
