"""Runs a script on many cases in one process: `python -c THIS script [arguments]`.

exec/resident/batch.rs describes the descriptors and the shared memory. Each case gets new globals and new
streams. What it can reach of its modules is compared with a copy afterwards, and put back.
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
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    # Their texts come before ours.
    from libraries import Import, Script, is_neighbour, names_read_in, reseed  # noqa: TC004
    from snapshot import IS_CPYTHON, OutOfSight, Snapshot  # noqa: TC004

SOCKET, SHARED, INPUT, STDIN, STDOUT, STDERR = range(100, 106)
IS_WINDOWS = sys.platform == "win32"
EXIT_CODES = 1 << (32 if IS_WINDOWS else 8)
SHARED_BYTES, ORDERS, BATCH_SECONDS = 2 << 20, 64, 0.01
# A thread that has been joined may still be on its way out, and on a busy machine it waits for its turn.
THREAD_EXIT_SECONDS = 0.2
HEADER, ORDER, REPLY = struct.Struct("4Q"), struct.Struct("2I"), struct.Struct("4I")

# All the state of these lies on their surface, or is reset by name.
KNOWN = frozenset(
    """__future__ __pypy__ abc annotationlib array ast atexit bisect builtins calendar cmath collections
    contextlib copy dataclasses datetime decimal encodings enum fractions functools gc graphlib heapq io
    itertools json keyword linecache math numbers numpy operator os pprint pypyjit queue random re statistics
    string struct sys threading time token tokenize traceback types typing unicodedata warnings""".split()  # noqa: SIM905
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
UNFIT = frozenset(
    "process_time process_time_ns thread_time addaudithook signal resource setlocale ctypes".split()  # noqa: SIM905
)


def is_known(module: str) -> bool:
    """Those that start with `_` are the native parts of others."""
    return module.partition(".")[0] in KNOWN or module[0] == "_"


def import_libraries(script: "Script") -> "set[str]":
    """Gives the modules that came with those which are used and not known. Ends the process if it cannot serve."""
    named = [Import(name, [], []) for name in script.names & KNOWN]
    if any(is_neighbour(library.module) for library in named):
        sys.exit(1)
    # Editors add imports that are never used, and no case can change those.
    read = names_read_in(script.tree) | {"*"}
    used = [library for library in script.libraries if read.intersection(library.bound)]
    unknown: set[str] = set()
    for library in named + used + script.libraries:
        before = set(sys.modules)
        if not script.imports_quietly(library):
            sys.exit(1)
        if library in used and not is_known(library.module):
            unknown.update(module for module in sys.modules.keys() - before if not is_known(module))
    return unknown


def settings_of_numpy(numpy: "Any") -> "list[tuple[Callable[[], Any], Callable[[Any], Any]]]":
    return [
        (numpy.geterr, lambda options: numpy.seterr(**options)),
        (numpy.get_printoptions, lambda options: numpy.set_printoptions(**options)),
    ]


def environment() -> "dict[bytes, bytes]":
    """Comparing `os.environ` itself would take as long as a case."""
    return vars(os.environ)["_data"]  # type: ignore[no-any-return]


def close(file: "Any") -> None:
    try:
        file.close()
    except (OSError, ValueError):  # The script has closed its descriptor, or taken its buffer.
        return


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
            None if IS_WINDOWS else "\n",
            original.line_buffering,
            original.write_through,
        )

    def new(self) -> "Any":
        buffer: Any = self.open(self.descriptor, self.mode + "b", self.buffering, closefd=False)
        (buffer.raw if self.buffering else buffer).name = self.name
        stream: Any = io.TextIOWrapper(buffer, *self.options)
        stream.mode = self.mode
        return stream


class Resident:
    def __init__(self, script: "Script") -> None:
        if script.names & UNFIT:
            sys.exit(1)
        libraries = import_libraries(script)
        self.script = script
        self.streams = [StandardStream(stream) for stream in (sys.stdin, sys.stdout, sys.stderr)]
        self.opened: list[Any] = []
        if not IS_CPYTHON:
            builtins.open = io.open = self.noting(open)
        settings = SETTINGS + (settings_of_numpy(sys.modules["numpy"]) if "numpy" in sys.modules else [])
        self.settings = [(getter, setter, getter()) for getter, setter in settings]
        sys.modules["__resident__"] = sys.modules["__main__"]
        self.modules, self.environment = sys.modules.copy(), environment().copy()
        named = (script.names & sys.modules.keys()) - libraries - {"__main__"}
        try:
            self.snapshot = Snapshot(named | {"sys", "builtins"}, libraries)
        except OutOfSight:
            sys.exit(1)
        if IS_CPYTHON:
            gc.freeze()

    def noting(self, opener: "Callable[..., Any]") -> "Callable[..., Any]":
        """PyPy would flush and close a forgotten file in the middle of some later case."""

        def open(*arguments: "Any", **options: "Any") -> "Any":
            self.opened.append(opener(*arguments, **options))
            return self.opened[-1]

        return open

    def run(self, arguments: "list[str]") -> int:
        path = self.script.path
        stdin, stdout, stderr = [stream.new() for stream in self.streams]
        sys.stdin, sys.stdout, sys.stderr = stdin, stdout, stderr
        vars(sys).update(__stdin__=stdin, __stdout__=stdout, __stderr__=stderr, argv=[path, *arguments])
        sys.modules["__main__"] = type(sys)("__main__")
        vars(sys.modules["__main__"]).update(__file__=path, __builtins__=builtins, __cached__=None)
        code = 0
        try:
            exec(self.script.code, vars(sys.modules["__main__"]))  # noqa: S102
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
        return code % EXIT_CODES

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
        keeps_environment = environment() == self.environment
        is_restored = self.snapshot.restore()
        for getter, setter, value in self.settings:
            if getter() != value:
                setter(value)
        reseed()
        if sys.modules != self.modules:
            added = [name for name in sys.modules if name not in self.modules]
            if not all(map(is_known, added)):
                return False
            self.modules.update((name, sys.modules[name]) for name in added)
            if IS_CPYTHON:
                gc.freeze()
        give_up = time.monotonic() + THREAD_EXIT_SECONDS
        while _thread._count() and time.monotonic() < give_up:
            time.sleep(0.001)
        return is_restored and keeps_environment and sys.modules == self.modules and not _thread._count()


def take_written(file: int) -> bytes:
    size = os.lseek(file, 0, os.SEEK_END)
    if not size:
        return b""
    os.lseek(file, 0, os.SEEK_SET)
    written = os.read(file, min(size, SHARED_BYTES))
    os.ftruncate(file, 0)
    os.lseek(file, 0, os.SEEK_SET)
    return written


def start_case(text: bytes) -> None:
    os.lseek(INPUT, 0, os.SEEK_SET)
    os.write(INPUT, text)
    os.ftruncate(INPUT, len(text))
    os.lseek(STDIN, 0, os.SEEK_SET)
    os.closerange(3, SOCKET if IS_CPYTHON else 16)
    for stream in range(3):
        os.dup2(STDIN + stream, stream)


def surroundings() -> "tuple[str, set[str]]":
    return os.getcwd(), set(os.listdir())


def serve_batch(resident: Resident, shared: mmap.mmap, is_guarded: bool) -> bool:
    """Tells whether the process is still clean."""
    ordered, finished, end, _ = HEADER.unpack_from(shared)
    at, is_clean, batch_began = ORDERS, True, time.process_time()
    found = is_guarded or surroundings()
    while finished < ordered and is_clean:
        words, size = ORDER.unpack_from(shared, at)
        arguments = [os.fsdecode(word) for word in shared[at + 8 : at + 8 + words].split(b"\0")[:-1]]
        at += ORDER.size + words + size
        start_case(shared[at - size : at])
        began = time.process_time()
        code = Context().run(resident.run, arguments)
        now, is_clean = time.process_time(), resident.reset()
        if found != (is_guarded or surroundings()):
            os._exit(1)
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


def take_handles(handles: "list[str]") -> None:
    """Gives them the descriptors that they have on other systems."""
    if sys.platform == "win32":
        import msvcrt

        for number, handle in enumerate(handles, SOCKET):
            descriptor = msvcrt.open_osfhandle(int(handle), os.O_BINARY)
            os.dup2(descriptor, number, inheritable=False)
            os.close(descriptor)


def main() -> None:
    del sys.argv[0]
    mode, *handles = os.environ.pop("JUDGE_RESIDENT").split()
    take_handles(handles)
    if hasattr(os, "register_at_fork"):  # Both would go on serving.
        os.register_at_fork(before=os.abort)
    shared = mmap.mmap(SHARED, SHARED_BYTES)
    sys.path[0] = os.path.dirname(os.path.realpath(sys.argv[0]))
    resident, is_clean = Resident(Script(sys.argv[0])), True
    while os.write(SOCKET, b"\0" if is_clean else b"\1") and os.read(SOCKET, 1):
        is_clean = serve_batch(resident, shared, mode == "guarded")


main()
