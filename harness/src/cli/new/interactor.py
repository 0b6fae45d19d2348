"""Talks with a solution, as a testlib interactor does: `interactor.py INPUT OUTPUT ANSWER`."""

import re
import sys
from typing import NoReturn

WRONG_ANSWER = 1
WORDS = (word.decode(errors="replace") for line in sys.stdin.buffer for word in line.split())


def reject(reason: str) -> NoReturn:
    print("wrong answer", reason, file=sys.stderr)
    sys.exit(WRONG_ANSWER)


def say(*words: object) -> None:
    print(*words, flush=True)


def word() -> str:
    return next(WORDS, None) or reject("the solution stopped too soon")


def integer(low: int, high: int) -> int:
    got = word()
    if not re.fullmatch("-?[0-9]{1,40}", got) or not low <= int(got) <= high:
        reject(f"expected an integer from {low} to {high}, got {got:.40}")
    return int(got)


def interact(test: str) -> None:
    """Replace this with the problem's dialogue. As it is, a test is `n secret` and the solution is
    told n. It asks `? x`, hears how the secret compares with x, and ends with `! secret`."""
    n, secret = map(int, test.split())
    say(n)
    queries = 0
    while (kind := word()) == "?":
        guess, queries = integer(1, n), queries + 1
        if queries > n.bit_length():
            reject("too many queries")
        say("<" if secret < guess else ">" if secret > guess else "=")
    if kind != "!":
        reject(f"expected ? or !, got {kind:.40}")
    if integer(1, n) != secret:
        reject(f"the secret was {secret}")


with open(sys.argv[1]) as file:
    interact(file.read())
if next(WORDS, None):
    reject("it goes on past the answer")
print("ok the dialogue is right", file=sys.stderr)
