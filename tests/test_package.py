"""What is imported is declared, and what is declared is pinned."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions

from support.commands import pagelens
from support.folders import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
EXTRAS = PROJECT["optional-dependencies"]
NOT_SOURCE = ("tests", "benchmarks", "docs", "build", "node_modules", "venv", "env")


def names(requirements):
    return {re.match(r"[\w.-]+", line)[0].lower().replace("_", "-") for line in requirements}


def imported(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module.partition(".")[0]


def test_every_imported_package_is_declared():
    folders = [path for path in ROOT.glob("[!.]*/") if path.name not in NOT_SOURCE]
    paths = [*ROOT.glob("*.py"), *(path for folder in folders for path in folder.rglob("*.py"))]
    modules = {module for path in paths for module in imported(path)} - sys.stdlib_module_names
    declared = names([*PROJECT["dependencies"], *EXTRAS["models"]])
    installed = packages_distributions()
    assert "starlette" in modules
    undeclared = {
        m for m in modules - {"pagelens", "_typeshed"} if not names(installed.get(m, [m])) & declared
    }
    assert not undeclared


def test_every_declared_package_is_pinned():
    pins = [line for line in (ROOT / "constraints.txt").read_text().splitlines() if "==" in line]
    declared = names([*PROJECT["dependencies"], *(line for extra in EXTRAS.values() for line in extra)])
    assert not declared - names(pins)


def test_the_version_is_printed():
    assert re.fullmatch(r"pagelens \d+\.\d+\.\d+\n", pagelens("--version").out)
