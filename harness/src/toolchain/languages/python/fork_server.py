"""Loads a script once and forks it for each case: `python -c THIS script [arguments]`."""

import atexit
import builtins
import gc
import os
import struct
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from libraries import Script, reseed  # noqa: TC004 (its text comes before ours)

FLUSH_FAILED = 120  # The interpreter's own exit code.


def preload(script: "Script", harness: int) -> None:
    """After an import that is not quiet, it starts again and stops short of that one."""
    most = int(os.environ.pop("JUDGE_QUIET_IMPORTS", len(script.libraries)))
    environment = {**os.environ, "JUDGE_FORK_SERVER": str(harness)}
    for count, library in enumerate(script.libraries[:most]):
        if not script.imports_quietly(library):
            with open("/proc/self/cmdline", "rb") as file:
                command = file.read().split(b"\0")[:-1]
            os.execve(sys.executable, command, {**environment, "JUDGE_QUIET_IMPORTS": str(count)})


def outcome_of(child: int) -> bytes:
    """The layout of `Exit` in exec/wire.rs."""
    _, status, usage = os.wait4(child, 0)
    try:
        os.waitpid(-1, os.WNOHANG)
        left_children = 1  # Orphans come to us, so any child is one that the run left behind.
    except ChildProcessError:
        left_children = 0
    micros = int((usage.ru_utime + usage.ru_stime) * 1e6)
    return struct.pack("4q", status, micros, usage.ru_maxrss * 1024, left_children)


def serve(harness: int) -> None:
    """Returns in each child, and never in the server."""
    reply = bytes(32)
    while os.write(harness, reply):
        order = os.read(harness, 4096)  # A count, and then that many arguments.
        if not order:
            break
        child = os.fork()
        if child == 0:
            os.close(harness)
            if order[0]:
                sys.argv[1:] = map(os.fsdecode, order[1:-1].split(b"\0"))
            return
        reply = outcome_of(child)
    os._exit(0)


def exit_code(request: SystemExit) -> int:
    if request.code is None or isinstance(request.code, int):
        return (request.code or 0) & 0xFF
    print(request.code, file=sys.stderr)
    return 1


def flush() -> bool:
    """Whether stdout took all that was written to it."""
    flushed = True
    for stream in (sys.stdout, sys.stderr):
        try:
            if stream is not None and not getattr(stream, "closed", False):
                stream.flush()
        except Exception:  # noqa: BLE001 (as the interpreter does)
            flushed = flushed and stream is not sys.stdout
    return flushed


def drop_globals() -> None:
    """Collects them first, since a finalizer may use them, and clears them if something still holds them."""
    identity = id(vars(sys.modules.pop("__main__")))
    gc.collect()
    for survivor in gc.get_objects():
        if id(survivor) == identity and isinstance(survivor, dict):
            survivor.clear()


def shut_down() -> bool:
    """What a program can observe of the interpreter's exit, in its order, without the slow rest of it."""
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    atexit._run_exitfuncs()
    flushed = flush()
    sys.stdin, sys.stdout, sys.stderr = sys.__stdin__, sys.__stdout__, sys.__stderr__
    drop_globals()
    flush()
    return flushed


def main() -> None:
    harness = int(os.environ.pop("JUDGE_FORK_SERVER"))
    del sys.argv[0]
    path = sys.argv[0]
    sys.path[0] = os.path.dirname(os.path.realpath(path))
    script = Script(path)
    preload(script, harness)

    sys.modules["__fork_server__"] = sys.modules["__main__"]
    if hasattr(gc, "freeze"):
        gc.freeze()  # Or each child's collector would copy every page that we have.
    serve(harness)
    reseed()
    sys.modules["__main__"] = type(sys)("__main__")
    vars(sys.modules["__main__"]).update(__file__=path, __builtins__=builtins, __cached__=None)
    status = 0
    try:
        exec(script.code, vars(sys.modules["__main__"]))  # noqa: S102
    except SystemExit as request:
        status = exit_code(request)
    except BaseException:  # noqa: BLE001 (as the interpreter does)
        sys.excepthook(*sys.exc_info())
        status = 1
    if sys.implementation.name != "cpython":  # Only its own exit flushes the files that a script forgot.
        sys.exit(status)
    os._exit(status if shut_down() else FLUSH_FAILED)


main()
