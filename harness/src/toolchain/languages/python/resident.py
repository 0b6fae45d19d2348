"""Runs a script on many cases in one process: `python -c THIS script [arguments]`.

exec/resident/batch.rs describes the descriptors and the shared memory. Each case gets new globals and new
streams. What it can reach of the standard library is compared with a copy afterwards, and put back.
"""

import _thread
import atexit
import builtins
import gc
import io
import mmap
import os
import struct
import sys
import time
from _contextvars import Context

TYPE_CHECKING = False
if TYPE_CHECKING:  # Importing these would cost more than a thousand cases.
    from collections.abc import Callable, Iterator
    from types import CodeType
    from typing import Any

SOCKET, SHARED, INPUT, STDIN, STDOUT, STDERR = range(100, 106)
SHARED_BYTES, ORDERS, BATCH_SECONDS = 2 << 20, 64, 0.01
# A thread that has been joined may still be on its way out, and on a busy machine it waits for its turn.
THREAD_EXIT_SECONDS = 0.2
HEADER, ORDER, REPLY = struct.Struct("4Q"), struct.Struct("2I"), struct.Struct("4I")
IS_CPYTHON = sys.implementation.name == "cpython"

# Each case is given its own.
REPLACED = ["argv", "stdin", "stdout", "stderr", "__stdin__", "__stdout__", "__stderr__"]

# All the state of these is in sight of `Snapshot`, or is reset by name in `Resident.reset`.
KNOWN = frozenset(
    """__future__ __pypy__ abc annotationlib array ast atexit bisect builtins calendar cmath collections
    contextlib copy dataclasses datetime decimal encodings enum fractions functools gc graphlib heapq io
    itertools json keyword linecache math numbers operator os pprint pypyjit queue random re statistics string
    struct sys threading time token tokenize traceback types typing unicodedata warnings""".split()  # noqa: SIM905
)
# How to read and to set what the interpreter keeps outside any dictionary.
SETTINGS: "list[tuple[Callable[[], Any], Callable[[Any], Any]]]" = [
    (getattr(sys, "get" + name), getattr(sys, "set" + name))
    for name in ["recursionlimit", "switchinterval", "trace", "profile", "_int_max_str_digits"]
    if hasattr(sys, "get" + name)
]
SETTINGS += [(_thread.stack_size, _thread.stack_size), (gc.isenabled, lambda _: gc.enable())]
if IS_CPYTHON:
    SETTINGS += [(gc.get_threshold, lambda counts: gc.set_threshold(*counts))]
# These would show a case what those before it did.
UNFIT = frozenset(["process_time", "process_time_ns", "thread_time", "addaudithook", "signal", "resource"])


def names_in(code: "CodeType") -> "Iterator[str]":
    """More than all the modules that it may import."""
    yield from (name.partition(".")[0] for name in code.co_names)
    for constant in code.co_consts:
        if isinstance(constant, str) and constant in KNOWN:
            yield constant
        elif isinstance(constant, type(code)):
            yield from names_in(constant)


def close(file: "Any") -> None:
    try:
        file.close()
    except (OSError, ValueError):  # The script has closed its descriptor, or taken its buffer.
        return


def without_caches(fields: "dict[str, Any]") -> "dict[str, Any]":
    """PyPy's abstract classes remember what `isinstance` has found."""
    return {name: value for name, value in fields.items() if not name.startswith("_abc_")}


class StandardStream:
    """Makes new streams that are set up as the interpreter set up its own. Fast-IO templates look at that."""

    def __init__(self, original: "Any") -> None:
        self.open = io.open  # The real one, whatever takes its name later.
        self.descriptor = original.fileno()
        self.name = original.name
        self.mode = original.mode
        self.buffering = 0 if isinstance(original.buffer, io.FileIO) else -1  # `python -u` has no buffer.
        self.options = (
            original.encoding,
            original.errors,
            "\n",
            original.line_buffering,
            original.write_through,
        )

    def new(self) -> "Any":
        buffer: Any = self.open(self.descriptor, self.mode + "b", self.buffering, closefd=False)
        (buffer.raw if self.buffering else buffer).name = self.name
        stream: Any = io.TextIOWrapper(buffer, *self.options)
        stream.mode = self.mode
        return stream


class Snapshot:
    """The dictionaries, lists and sets of some modules, of their classes and of their objects."""

    def __init__(self, names: "set[str]") -> None:
        found: dict[int, Any] = {}
        classes: dict[int, type] = {}
        modules = [sys.modules[name] for name in names] + ([os.path] if "os" in names else [])
        for namespace in map(vars, modules):
            for value in [namespace, *namespace.values()]:
                if isinstance(value, type):
                    if value.__flags__ & (1 << 9) and not value.__flags__ & (1 << 8):  # Open to changes.
                        classes[id(value)] = value
                elif not callable(value) and not isinstance(value, (type(sys), io.IOBase)):
                    fields = getattr(value, "__dict__", {})
                    parts = [value, fields, *fields.values()] if fields else [value]
                    found.update((id(part), part) for part in parts if type(part) in (dict, list, set))
        del found[id(sys.modules)]
        found.pop(id(sys.path_importer_cache), None)
        self.replaced = {name: getattr(sys, name) for name in REPLACED}
        self.live = list(found.values())
        self.saved = [part.copy() for part in self.live]
        self.classes = [vars(kind) for kind in classes.values()]
        self.saved_classes = [dict(fields) for fields in self.classes]

    def restore(self) -> bool:
        """Tells whether it could."""
        vars(sys).update(self.replaced)
        was_changed = self.live != self.saved
        for live, saved in zip(self.live, self.saved) if was_changed else ():
            if live != saved and type(live) is list:
                live[:] = saved
            elif live != saved:
                for key in [key for key in live if key not in saved]:
                    live.discard(key) if type(live) is set else live.pop(key)
                live.update(saved)
        if was_changed and IS_CPYTHON:
            gc.collect()  # A module may have held the script's globals, and so a file that is not yet flushed.
        if self.classes == self.saved_classes:
            return True
        before, self.saved_classes = self.saved_classes, [dict(fields) for fields in self.classes]
        return list(map(without_caches, before)) == list(map(without_caches, self.saved_classes))


class Resident:
    def __init__(self, path: str) -> None:
        with open(path, "rb") as file:
            self.code = compile(file.read(), path, "exec", dont_inherit=True)
        names = set(names_in(self.code))
        if names & UNFIT:
            sys.exit(1)
        for name in names & KNOWN:
            if os.path.exists(os.path.join(sys.path[0], name + ".py")):
                sys.exit(1)
            try:
                __import__(name)
            except ImportError:
                continue
        self.path, self.names = path, names
        self.streams = [StandardStream(stream) for stream in (sys.stdin, sys.stdout, sys.stderr)]
        self.opened: list[Any] = []
        if not IS_CPYTHON:
            builtins.open = io.open = self.noting(open)
        self.settings = [(getter, setter, getter()) for getter, setter in SETTINGS]
        sys.modules["__resident__"] = sys.modules["__main__"]
        self.modules, self.environment = sys.modules.copy(), os.environb.copy()
        self.snapshot = Snapshot((names & sys.modules.keys()) - {"__main__"} | {"sys", "builtins"})
        if IS_CPYTHON:
            gc.freeze()

    def noting(self, opener: "Callable[..., Any]") -> "Callable[..., Any]":
        """PyPy would flush and close a forgotten file in the middle of some later case."""

        def open(*arguments: "Any", **options: "Any") -> "Any":
            self.opened.append(opener(*arguments, **options))
            return self.opened[-1]

        return open

    def run(self, arguments: "list[str]") -> int:
        stdin, stdout, stderr = [stream.new() for stream in self.streams]
        sys.stdin, sys.stdout, sys.stderr = stdin, stdout, stderr
        vars(sys).update(__stdin__=stdin, __stdout__=stdout, __stderr__=stderr, argv=[self.path, *arguments])
        sys.modules["__main__"] = type(sys)("__main__")
        vars(sys.modules["__main__"]).update(__file__=self.path, __builtins__=builtins, __cached__=None)
        code = 0
        try:
            exec(self.code, vars(sys.modules["__main__"]))  # noqa: S102
        except SystemExit as request:
            if request.code is None or isinstance(request.code, int):
                code = request.code or 0
            else:
                code = 1
                print(request.code, file=sys.stderr)
        except BaseException:  # noqa: BLE001 (as the interpreter does)
            sys.excepthook(*sys.exc_info())
            code = 1
        self.shut_down()
        close(stdout)
        close(stderr)
        return code & 255

    def shut_down(self) -> None:
        """What a program can observe of the interpreter's exit, in its order."""
        threading = sys.modules.get("threading")
        while threading and (others := [thread for thread in threading.enumerate()[1:] if not thread.daemon]):
            others[0].join()
        atexit._run_exitfuncs()
        atexit._clear()
        for stream in (sys.stdout, sys.stderr):
            if stream is not None and not getattr(stream, "closed", False):
                stream.flush()
        sys.stdin, sys.stdout, sys.stderr = sys.__stdin__, sys.__stdout__, sys.__stderr__
        sys.modules["__main__"] = self.modules["__main__"]
        if IS_CPYTHON:
            gc.collect()
        while self.opened:
            close(self.opened.pop())

    def reset(self) -> bool:
        """Tells whether the next case will see nothing of this one."""
        keeps_environment = "os" not in self.names or os.environb == self.environment
        is_restored = self.snapshot.restore()
        for getter, setter, value in self.settings:
            if getter() != value:
                setter(value)
        if "random" in sys.modules:  # It may have been imported by this very case.
            sys.modules["random"].seed()
        if sys.modules != self.modules:
            added = [name for name in sys.modules if name not in self.modules]
            if any(name.partition(".")[0] not in KNOWN and name[0] != "_" for name in added):
                return False
            self.modules.update((name, sys.modules[name]) for name in added)
        give_up = time.monotonic() + THREAD_EXIT_SECONDS
        while _thread._count() and time.monotonic() < give_up:
            time.sleep(0.001)
        return is_restored and keeps_environment and sys.modules == self.modules and not _thread._count()


def take_written(file: int) -> bytes:
    size = os.lseek(file, 0, os.SEEK_END)
    if not size:
        return b""
    written = os.pread(file, min(size, SHARED_BYTES), 0)
    os.ftruncate(file, 0)
    os.lseek(file, 0, os.SEEK_SET)
    return written


def start_case(text: bytes) -> None:
    os.pwrite(INPUT, text, 0)
    os.ftruncate(INPUT, len(text))
    os.lseek(STDIN, 0, os.SEEK_SET)
    os.closerange(3, SOCKET if IS_CPYTHON else 16)
    for stream in range(3):
        os.dup2(STDIN + stream, stream)


def serve_batch(resident: Resident, shared: mmap.mmap) -> bool:
    """Tells whether the process is still clean."""
    ordered, finished, end, _ = HEADER.unpack_from(shared)
    at, is_clean, batch_began = ORDERS, True, time.process_time()
    while finished < ordered and is_clean:
        words, size = ORDER.unpack_from(shared, at)
        arguments = [os.fsdecode(word) for word in shared[at + 8 : at + 8 + words].split(b"\0")[:-1]]
        at += ORDER.size + words + size
        start_case(shared[at - size : at])
        began = time.process_time()
        code = Context().run(resident.run, arguments)
        now, is_clean = time.process_time(), resident.reset()
        out, err = take_written(STDOUT), take_written(STDERR)
        reply = REPLY.pack(code, int((now - began) * 1e6), len(out), len(err)) + out + err
        if end + len(reply) > SHARED_BYTES:
            break
        shared[end : end + len(reply)] = reply
        finished, end = finished + 1, end + len(reply)
        HEADER.pack_into(shared, 0, ordered, finished, end, 0)
        if now - batch_began > BATCH_SECONDS:
            break
    return is_clean


def main() -> None:
    del os.environ["JUDGE_RESIDENT"], sys.argv[0]
    shared = mmap.mmap(SHARED, SHARED_BYTES)
    sys.path[0] = os.path.dirname(os.path.realpath(sys.argv[0]))
    resident, is_clean = Resident(sys.argv[0]), True
    while os.write(SOCKET, b"\0" if is_clean else b"\1") and os.read(SOCKET, 1):
        is_clean = serve_batch(resident, shared)


main()
