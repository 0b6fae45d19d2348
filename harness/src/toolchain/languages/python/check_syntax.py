"""Fails as the interpreter would on loading a script: `python -c THIS script`."""

import codecs
import sys

REPORT = '  File "%s", line %d\nSyntaxError: %s'

sys.tracebacklimit = 0
path = sys.argv[1]
with open(path, "rb") as file:
    source = file.read()

try:
    compile(source, path, "exec")
    # CPython's `compile` lets a comment hold any bytes. Loading a file does so only if it names its encoding.
    comments = [line for line in source.split(b"\n")[:2] if line.lstrip().startswith(b"#")]
    named = any(b"coding:" in line or b"coding=" in line for line in comments)
    if not named and not source.startswith(codecs.BOM_UTF8):
        source.decode("utf-8")
except UnicodeDecodeError as error:
    line_number = source.count(b"\n", 0, error.start) + 1
    sys.exit(REPORT % (path, line_number, "this is not UTF-8; save the file as UTF-8"))
except (SyntaxError, ValueError) as error:
    if getattr(error, "filename", None) and getattr(error, "lineno", None):
        raise
    sys.exit(REPORT % (path, 1, error.args[0]))
