"""Started by a debugger in a script's place, to open its input: each debugger has another way, or none."""

import os
import runpy
import sys


def run(script: str) -> None:
    os.dup2(os.open("stdin.txt", os.O_RDONLY), 0)
    sys.argv[0] = script
    sys.path.insert(0, os.path.dirname(script))
    runpy.run_path(script, run_name="__main__")
