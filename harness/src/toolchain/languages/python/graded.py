"""Writes a script that runs a grader, for which the solution is the module that it imports.

Arguments: SOLUTION GRADER SCRIPT. A fault of the grader's is said after the words in FAULT.
"""

from __future__ import annotations

import ast
import os
import sys
from importlib.util import find_spec

FAULT = "the grader cannot be used:"

SCRIPT = """\
import sys
from importlib.machinery import SourceFileLoader
from importlib.util import spec_from_file_location


class SolutionFinder:
    @staticmethod
    def find_spec(name, path=None, target=None):
        if name == {module!r}:
            return spec_from_file_location(name, {solution!r}, loader=SourceFileLoader(name, {solution!r}))


sys.path[:0] = {folders!r}
sys.meta_path.insert(0, SolutionFinder)
sys.modules.pop({module!r}, None)
__file__ = {grader!r}
exec(compile({text!r}, __file__, "exec"))
"""


def imported_names(tree: ast.AST) -> set[str]:
    names: set[str] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            names.add(node.module)
    return {name.split(".")[0] for name in names}


def solution_module(tree: ast.AST, folder: str) -> str:
    """The one that is not installed; or of several, the one that is not beside the grader either."""
    names = sorted(name for name in imported_names(tree) if name != "__main__" and find_spec(name) is None)
    absent = [name for name in names if not os.path.exists(os.path.join(folder, name + ".py"))]
    for candidates in (names, absent, [name for name in names if name == "solution"]):
        if len(candidates) == 1:
            return candidates[0]
    found = "it could be " + " or ".join(names) if names else "it imports nothing that could be"
    sys.exit(f"{FAULT} {found} the solution; have it import `solution`")


def main(solution: str, grader: str, script: str) -> None:
    with open(grader, "rb") as file:
        text = file.read()
    try:
        tree = ast.parse(text, grader)
    except (SyntaxError, ValueError) as error:
        sys.exit(f"{FAULT} {error}")
    folders = [os.path.dirname(solution), os.path.dirname(grader)]
    sys.path[:] = [folder for folder in sys.path if folder not in folders]
    module = solution_module(tree, folders[1])
    with open(script, "w", encoding="utf-8") as out:
        out.write(SCRIPT.format(module=module, solution=solution, grader=grader, folders=folders, text=text))


main(*sys.argv[1:4])
