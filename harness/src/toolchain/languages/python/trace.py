"""The function here starts a traced script. toolchain/trace.rs describes what it writes."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


def _judge_hooks(sites: int) -> "tuple[Callable[[int], None], Callable[[int, Any], Any]]":
    # The script shares our globals, and may give any of these names another meaning.
    # A resident checks each module that is named, so these are the small ones behind `os` and `struct`.
    import atexit
    from _struct import pack
    from builtins import SystemExit, abs, enumerate, float, int, len, ord, str, type  # noqa: UP029

    if __import__("sys").platform == "win32":
        from nt import dup, fstat, write  # type: ignore[attr-defined,unused-ignore]
    else:
        from posix import dup, fstat, write

    counts = [0] * sites
    closest: dict[int, tuple[int, int]] = {}
    compared: set[int] = {0}
    previous: int | None = None
    # A run may take about 10 ms, and as long again for every 20 KB of input.
    steps_in_a_micro, most_steps = 6, 60_000 + 3 * fstat(0).st_size
    steps = 0
    output = dup(1)

    def block(site: int) -> None:
        nonlocal steps
        counts[site] += 1
        steps += 1
        if steps > most_steps:
            raise SystemExit

    def operand(site: int, value: "Any") -> "Any":
        """The first operand of a comparison has site 0."""
        nonlocal previous, steps
        steps += 1
        if steps > most_steps:
            raise SystemExit
        kind, left = type(value), previous
        if kind is int or kind is float:
            previous = right = int(value) if -9e18 < value < 9e18 else None
        else:
            previous = right = ord(value) if kind is str and len(value) == 1 else None
        if site and left is not None and right is not None:
            compared.add(site)
            if left == right:
                counts[site] += 1
            elif site not in closest or abs(left - right) < abs(closest[site][0] - closest[site][1]):
                closest[site] = left, right
        return value

    def finish() -> None:
        records = [
            pack("4q", -site if site in compared else site, count, *closest.get(site, (0, 0)))
            for site, count in enumerate(counts)
            if count or site in closest
        ]
        header = pack("8s3q", b"\0trace\0\n", len(records), steps // steps_in_a_micro, steps > most_steps)
        write(output, header + b"".join(records))

    atexit.register(finish)
    return block, operand
