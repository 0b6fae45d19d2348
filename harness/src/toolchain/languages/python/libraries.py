"""Imports a script's libraries once, ahead of its cases. fork_server.py and resident.py start with this."""

import _ast
import _thread
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:  # Importing these would cost more than a thousand cases.
    from collections.abc import Iterator
    from types import CodeType


def names_in(code: "CodeType") -> "Iterator[str]":
    """Every name that it uses, and every text that could be one."""
    yield from (name.partition(".")[0] for name in code.co_names)
    for constant in code.co_consts:
        if isinstance(constant, type(code)):
            yield from names_in(constant)
        elif isinstance(constant, str) and constant.isidentifier():
            yield constant


def names_read_in(tree: "_ast.AST") -> "set[str]":
    names: set[str] = set()
    pending: list[object] = [tree]
    while pending:
        node = pending.pop()
        if isinstance(node, _ast.Name):
            names.add(node.id)
        elif isinstance(node, _ast.AST):
            pending += vars(node).values()
        elif isinstance(node, list):
            pending += node
    return names


class Import:
    def __init__(self, module: str, parts: "list[str]", bound: "list[str]") -> None:
        """`parts` are taken from the module, and `bound` are the names that the script gets."""
        self.module, self.parts, self.bound = module, parts, bound


def imports_in(statements: "list[_ast.stmt]") -> "Iterator[Import]":
    """One behind a condition may not be meant for a judge."""
    for statement in statements:
        if isinstance(statement, _ast.Import):
            for alias in statement.names:
                yield Import(alias.name, [], [alias.asname or alias.name.partition(".")[0]])
        elif isinstance(statement, _ast.ImportFrom) and statement.module and not statement.level:
            parts = statement.names
            yield Import(statement.module, [part.name for part in parts], [part.asname or part.name for part in parts])
        elif isinstance(statement, (_ast.Try, _ast.FunctionDef, _ast.ClassDef)):
            yield from imports_in(statement.body)


class Script:
    def __init__(self, path: str) -> None:
        with open(path, "rb") as file:
            source = file.read()
        self.path = path
        self.code = compile(source, path, "exec", dont_inherit=True)
        self.names = set(names_in(self.code))
        self.tree = compile(source, path, "exec", _ast.PyCF_ONLY_AST, dont_inherit=True)
        imports = imports_in(self.tree.body)  # type: ignore[attr-defined]
        self.libraries = [library for library in imports if not is_neighbour(library.module)]

    def imports_quietly(self, library: Import) -> bool:
        """False if the import did what belongs to a case. It has then spoilt this process."""
        stdin, bait = os.dup(0), os.open(self.path, os.O_RDONLY)
        os.dup2(bait, 0)
        written, arguments = os.fstat(1).st_size, vars(sys).pop("argv")
        try:
            self.load(library.module, library.parts)
            sys.stdout.flush()
            return os.lseek(bait, 0, os.SEEK_CUR) == 0 and os.fstat(1).st_size == written and not _thread._count()
        except BaseException:  # noqa: BLE001 (the case will show it)
            return False
        finally:
            sys.argv = arguments
            os.dup2(stdin, 0)
            os.close(stdin)
            os.close(bait)

    def load(self, name: str, parts: "list[str]") -> None:
        try:
            module = __import__(name, fromlist=parts)
        except ModuleNotFoundError as error:
            if error.name != name.partition(".")[0]:
                raise
            return
        if "__getattr__" in vars(module):  # It imports some parts only when they are first named.
            for part in self.names.intersection(dir(module)):
                getattr(module, part, None)


def is_neighbour(module: str) -> bool:
    """A file beside the script is a part of it, and may rely on what the script has done so far."""
    return os.path.exists(os.path.join(sys.path[0], module.partition(".")[0] + ".py"))


def reseed() -> None:
    for name in ("random", "numpy.random"):
        if name in sys.modules:
            sys.modules[name].seed()
