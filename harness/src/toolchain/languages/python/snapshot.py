"""The state that a case can leave in Python's modules, and how to put it back. resident.py starts with this."""

import gc
import io
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import ModuleType
    from typing import Any

IS_CPYTHON = sys.implementation.name == "cpython"
Module = type(sys)

# Each case is given its own.
REPLACED = ["argv", "stdin", "stdout", "stderr", "__stdin__", "__stdout__", "__stderr__"]
# The interpreter's own entries in a namespace.
MACHINERY = frozenset(["__builtins__", "__loader__", "__spec__", "__annotations__", "__dict__", "__weakref__"])
# Where an object, a function, a method or a closure keeps others.
POCKETS = ["__dict__", "__defaults__", "__kwdefaults__", "__closure__", "__func__", "__self__", "cell_contents"]
# An object with one of these can change out of sight: an iterator, a stream, a container, a cache.
SIGNS_OF_STATE = ["__next__", "__setitem__", "cache_clear"]


class OutOfSight(Exception):
    """A library keeps something that cannot be copied and compared."""


def is_open_class(value: "Any") -> bool:
    return isinstance(value, type) and bool(value.__flags__ & (1 << 9)) and not value.__flags__ & (1 << 8)


def on_the_surface(modules: "list[ModuleType]") -> "Iterator[Any]":
    """Their namespaces, what those name, and its fields. A known module keeps nothing deeper."""
    for namespace in map(vars, modules):
        for value in [namespace, *namespace.values()]:
            if isinstance(value, type):
                yield value
            elif not callable(value) and not isinstance(value, (Module, io.IOBase)):
                fields = getattr(value, "__dict__", {})
                yield from [value, fields, *fields.values()] if fields else [value]


def within_reach(names: "set[str]") -> "Iterator[Any]":
    """All that these modules hold, however deep, short of the classes and functions of other modules."""
    if not all(str(getattr(sys.modules[name], "__file__", "")).endswith(".py") for name in names):
        raise OutOfSight
    pending: list[Any] = [vars(sys.modules[name]) for name in names]
    seen: dict[int, Any] = {}
    while pending:
        value = pending.pop()
        is_foreign = callable(value) and getattr(value, "__module__", None) not in {*names, None}
        if id(value) in seen or isinstance(value, Module) or is_foreign and not hasattr(value, "cache_clear"):
            continue
        seen[id(value)] = value
        yield value
        if type(value) is dict or isinstance(value, type):
            fields = value if type(value) is dict else without_caches(vars(value))
            pending += [field for name, field in fields.items() if name not in MACHINERY]
        elif type(value) in (list, set) or isinstance(value, (tuple, frozenset)):
            pending += value
        elif any(hasattr(type(value), sign) for sign in SIGNS_OF_STATE) or getattr(value, "__slots__", False):
            raise OutOfSight
        else:
            pending += [getattr(value, pocket, None) for pocket in POCKETS]


def without_caches(fields: "Any") -> "dict[str, Any]":
    """Abstract classes remember what `isinstance` has found."""
    return {name: value for name, value in fields.items() if not name.startswith("_abc_")}


def is_submodule(namespace: "Any", key: "Any") -> bool:
    """An import binds it only the first time, so it must stay."""
    return type(namespace) is dict and f"{namespace.get('__name__')}.{key}" in sys.modules


class Snapshot:
    """Dictionaries, lists and sets are put back. A change to a class or a closure is only noticed."""

    def __init__(self, known: "set[str]", libraries: "set[str]") -> None:
        modules = [sys.modules[name] for name in known] + ([os.path] if "os" in known else [])
        found = {id(value): value for value in [*on_the_surface(modules), *within_reach(libraries)]}
        del found[id(sys.modules)]
        found.pop(id(sys.path_importer_cache), None)
        self.replaced = {name: getattr(sys, name) for name in REPLACED}
        self.live = [value for value in found.values() if type(value) in (dict, list, set)]
        self.saved = [part.copy() for part in self.live]
        self.classes = [vars(value) for value in found.values() if is_open_class(value)]
        self.saved_classes = [dict(fields) for fields in self.classes]
        self.cells = [value for value in found.values() if type(value).__name__ == "cell"]
        self.saved_cells = [cell.cell_contents for cell in self.cells]

    def restore(self) -> bool:
        """Tells whether it could."""
        vars(sys).update(self.replaced)
        if self.live != self.saved:
            for live, saved in zip(self.live, self.saved):
                if live != saved:
                    put_back(live, saved)
            if IS_CPYTHON:
                gc.collect()  # A module may have held the script's globals, and so a file that is not yet flushed.
        if [cell.cell_contents for cell in self.cells] != self.saved_cells:
            return False
        if self.classes == self.saved_classes:
            return True
        before, self.saved_classes = self.saved_classes, [dict(fields) for fields in self.classes]
        return list(map(without_caches, before)) == list(map(without_caches, self.saved_classes))


def put_back(live: "Any", saved: "Any") -> None:
    if type(live) is list:
        live[:] = saved
        return
    for key in [key for key in live if key not in saved]:
        if is_submodule(live, key):
            saved[key] = live[key]
        else:
            live.discard(key) if type(live) is set else live.pop(key)
    live.update(saved)
