"""Rules on one output, as a testlib checker does: `checker.py INPUT OUTPUT ANSWER`."""

import re
import sys
from typing import NoReturn

WRONG_ANSWER, JURY_ERROR = 1, 3


class Tokens:
    """A file's words. One that is missing or malformed ends the run with the code `blame`."""

    def __init__(self, path: str, blame: int) -> None:
        with open(path, errors="replace") as file:
            self.rest = file.read().split()[::-1]
        self.blame = blame

    def reject(self, reason: str) -> NoReturn:
        print("wrong answer" if self.blame == WRONG_ANSWER else "FAIL", reason, file=sys.stderr)
        sys.exit(self.blame)

    def word(self) -> str:
        return self.rest.pop() if self.rest else self.reject("it ends too soon")

    def integer(self, low: int, high: int) -> int:
        word = self.word()
        if not re.fullmatch("-?[0-9]{1,40}", word) or not low <= int(word) <= high:
            self.reject(f"expected an integer from {low} to {high}, got {word:.40}")
        return int(word)


def check(_given: Tokens, output: Tokens, answer: Tokens) -> None:
    """Replace this with the problem's rule. As it is, it wants the answer's own words."""
    while answer.rest:
        wanted, got = answer.word(), output.word()
        if got != wanted:
            output.reject(f"expected {wanted:.40}, got {got:.40}")


said = Tokens(sys.argv[2], WRONG_ANSWER)
check(Tokens(sys.argv[1], JURY_ERROR), said, Tokens(sys.argv[3], JURY_ERROR))
if said.rest:
    said.reject("it goes on past the answer")
print("ok the output is right", file=sys.stderr)
