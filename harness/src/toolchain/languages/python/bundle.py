"""Prints, as JSON, a script with its own modules inside: `python -c THIS script decoded-copy minify|whole folder...`."""

from __future__ import annotations

import ast
import io
import json
import os
import pathlib
import pkgutil
import re
import sys
import tokenize
from collections.abc import Iterator
from enum import IntEnum
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import decode_source, find_spec, resolve_name
from typing import NoReturn

REFUSED = 3
SYS_PATH = ast.dump(ast.parse("sys.path", mode="eval").body)

IMPORTER = """\
def _install(packages, sources):
    import sys
    from importlib.machinery import ModuleSpec

    class Importer:
        def find_spec(self, name, path=None, target=None):
            return ModuleSpec(name, self, is_package=name in packages) if name in sources else None

        def create_module(self, spec):
            return None

        def exec_module(self, module):
            module.__file__ = module.__name__
            exec(compile(sources[module.__name__], module.__name__, "exec", dont_inherit=True), vars(module))

    sys.meta_path.insert(0, Importer())


_install(%r, {
%s})
"""


class Need(IntEnum):
    NONE = 0
    POSSIBLE = 1
    SURE = 2


def refuse(path: str, line: int | None, cause: str) -> NoReturn:
    print(f"{os.path.relpath(path)}:{line or 1}: {cause}", file=sys.stderr)
    sys.exit(REFUSED)


def parse(path: str, copy: str) -> tuple[str, ast.Module]:
    try:
        text = decode_source(pathlib.Path(copy).read_bytes())
        return text if text.endswith("\n") else text + "\n", ast.parse(text)
    except (SyntaxError, ValueError, OSError) as error:
        refuse(path, getattr(error, "lineno", None), str(getattr(error, "msg", error)))


def has_fallback(node: ast.Try | ast.If) -> bool:
    """Whether the code goes on without what it tries to import, as it does without a debugging module."""
    if isinstance(node, ast.If):
        return any(getattr(part, "attr", getattr(part, "id", None)) == "find_spec" for part in ast.walk(node.test))
    only_imports = all(isinstance(step, (ast.Import, ast.ImportFrom, ast.Assign)) for step in node.body)
    for handler in node.handlers:
        caught = {getattr(part, "id", None) for part in ast.walk(handler.type)} if handler.type else {"Exception"}
        if caught & {"ImportError", "ModuleNotFoundError"} or (only_imports and "Exception" in caught):
            return not any(isinstance(step, (ast.Raise, ast.Import, ast.ImportFrom)) for step in ast.walk(handler))
    return False


def walk(node: ast.AST, need: Need) -> Iterator[tuple[ast.AST, Need]]:
    """Every node in the order of the text, and how surely an import there is needed."""
    pending = [(node, need)]
    while pending:
        node, need = pending.pop()
        yield node, need
        if isinstance(node, (ast.If, ast.Try, ast.With)):
            need = min(need, Need.POSSIBLE)
        spared = node.body if isinstance(node, (ast.Try, ast.If)) and has_fallback(node) else []
        pending += [(child, Need.NONE if child in spared else need) for child in ast.iter_child_nodes(node)][::-1]


def is_installed(path: str) -> bool:
    return "site-packages" in path or "dist-packages" in path


class Collector:
    def __init__(self, folders: list[str]) -> None:
        self.folders = [folder for folder in folders if not is_installed(folder)]
        self.specs: dict[str, ModuleSpec] = {}
        self.sources: dict[str, str] = {}
        self.needs: set[str] = set()
        self.left_out: dict[str, str] = {}
        sys.path = [folder for folder in sys.path if folder and folder not in self.folders]

    def follow(self, tree: ast.Module, path: str, package: str, is_sure: bool) -> None:
        for node, need in walk(tree, Need.SURE if is_sure else Need.POSSIBLE):
            if isinstance(node, ast.Call):
                self.follow_call(node, path)
            elif isinstance(node, ast.Import):
                for alias in node.names:
                    self.require(alias.name, need, path, node.lineno)
            elif isinstance(node, ast.ImportFrom) and (package or not node.level):
                base = resolve_name("." * node.level + (node.module or ""), package)
                if not self.require(base, max(need, Need.POSSIBLE) if node.level else need, path, node.lineno):
                    continue
                names = [alias.name for alias in node.names]
                if names == ["*"] and base in self.specs:
                    names = [found.name for found in pkgutil.iter_modules(self.locations(base))]
                for name in names:
                    if need > Need.NONE or node.level or not self.spare(f"{base}.{name}"):
                        self.add(f"{base}.{name}", is_sure=False)

    def follow_call(self, call: ast.Call, path: str) -> None:
        """Follows `import_module("name")`, and the folders that the file adds to `sys.path`."""
        name = getattr(call.func, "attr", getattr(call.func, "id", None))
        first = getattr(call.args[0], "value", None) if call.args else None
        if name in ("import_module", "__import__") and isinstance(first, str) and not first.startswith("."):
            self.add(first, is_sure=False)
        elif name in ("append", "insert") and ast.dump(getattr(call.func, "value", call)) == SYS_PATH:
            known = {**vars(os.path), "os": os, "pathlib": pathlib, "Path": pathlib.Path}
            known.update(__file__=path, __builtins__={"str": str})
            try:
                folder = eval(compile(ast.Expression(call.args[-1]), path, "eval"), known)
                self.folders.append(os.path.join(os.path.dirname(path), folder))
            except (NameError, AttributeError, TypeError, IndexError):
                pass

    def require(self, name: str, need: Need, path: str, line: int) -> bool:
        """Returns whether the bundle can import it."""
        if need == Need.NONE and self.spare(name):
            return False
        exists = self.add(name, need == Need.SURE)
        if not exists and need == Need.SURE:
            refuse(path, line, f"cannot find the module `{name}`; install it, or add its folder to `include`")
        return exists

    def spare(self, name: str) -> bool:
        """Leaves it out if it is the user's own, and not in already."""
        parent = name.rpartition(".")[0]
        if parent and parent not in self.specs:
            return self.spare(parent)
        spec = self.find(name) if name not in self.specs else None
        if spec and (spec.has_location or parent or not find_spec(name)):
            self.left_out[name] = spec.origin or next(iter(spec.submodule_search_locations or [name]))
        return name in self.left_out and name not in self.specs

    def find(self, name: str) -> ModuleSpec | None:
        # Under its last name alone, since a namespace package would look for its parent among loaded modules.
        parent, _, last = name.rpartition(".")
        return PathFinder.find_spec(last, self.locations(parent) if parent else self.folders)

    def add(self, name: str, is_sure: bool) -> bool:
        """Takes the module in if it is the user's own. Returns whether it exists."""
        parent = name.rpartition(".")[0]
        if name in self.specs or name in sys.builtin_module_names or name == "__main__":
            return True
        if parent and not (self.add(parent, is_sure) and parent in self.specs):
            return self.add(parent, is_sure)
        spec = self.find(name)
        if not parent and not (spec and spec.has_location):
            other = find_spec(name)
            if other:
                if is_installed(str(other.origin or other.submodule_search_locations)):
                    self.needs.add(name)
                return True
        if not spec:
            return False
        self.specs[name], self.sources[name] = spec, "\n"
        if spec.has_location and spec.origin:
            if not spec.origin.endswith(".py"):
                refuse(spec.origin, 1, "a compiled module cannot go into a bundle")
            self.sources[name], tree = parse(spec.origin, spec.origin)
            self.follow(tree, spec.origin, name if self.locations(name) else parent, is_sure)
        return True

    def locations(self, name: str) -> list[str]:
        return list(self.specs[name].submodule_search_locations or [])


def minified(text: str) -> str:
    lines = text.split("\n")
    blank = set()
    for token in tokenize.generate_tokens(io.StringIO(text).readline):
        row = token.start[0] - 1
        if token.type == tokenize.COMMENT:
            lines[row] = lines[row][: token.start[1]].rstrip()
        elif token.type == tokenize.NL and not lines[row].strip():
            blank.add(row)
    return "\n".join(line for row, line in enumerate(lines) if row not in blank)


def literal(text: str) -> str:
    quotes = [quote for quote in ("'" * 3, '"' * 3) if quote not in text]
    return f"r{quotes[0]}\n{text}{quotes[0]}" if quotes else repr(text)


def with_importer(text: str, importer: str) -> str:
    """A `#!` line and imports from `__future__` must stay first."""
    body, lines = ast.parse(text).body, text.split("\n")
    futures = [node for node in body if isinstance(node, ast.ImportFrom) and node.module == "__future__"]
    first = (futures[-1].end_lineno or 0) if futures else int(text.startswith("#!"))
    return "\n".join([*lines[:first], importer, *lines[first:]])


def main() -> None:
    path, copy, mode, *include = sys.argv[1:]
    search_path = os.environ.get("PYTHONPATH", "").split(os.pathsep)
    collector = Collector([os.path.dirname(os.path.realpath(path)), *filter(None, search_path), *include])
    text, tree = parse(path, copy)
    collector.follow(tree, path, "", is_sure=True)

    shorten = minified if mode == "minify" else str
    # The bundle is written in UTF-8, whatever the script was in.
    text = shorten(re.sub(r"\A((?:#.*\n)?[ \t]*#.*?coding[:=][ \t]*)[-\w.]+", r"\1utf-8", text))
    if collector.sources:
        sources = "".join(f"{name!r}: {literal(shorten(own))},\n" for name, own in collector.sources.items())
        text = with_importer(text, shorten(IMPORTER) % (list(filter(collector.locations, collector.specs)), sources))
    parts = [spec.origin for spec in collector.specs.values() if spec.has_location]
    left_out = [file for name, file in collector.left_out.items() if name not in collector.specs]
    json.dump({"text": text, "parts": parts, "needs": sorted(collector.needs), "left_out": left_out}, sys.stdout)


main()
