"""Writes a script's traced copy, and each line's block: `python -c THIS script hooks copy lines`."""

import ast
import sys
from pathlib import Path


def hook(name: str, site: int, *arguments: ast.expr) -> ast.expr:
    return ast.Call(ast.Name("_judge_" + name, ast.Load()), [ast.Constant(site), *arguments], [])


class Instrumenter(ast.NodeTransformer):
    def __init__(self) -> None:
        self.sites = 0
        self.lines: list[str] = []

    def new_site(self) -> int:
        self.sites += 1
        return self.sites

    def generic_visit(self, node: ast.AST) -> ast.AST:
        super().generic_visit(node)
        for name, field in ast.iter_fields(node):
            if isinstance(field, list) and field and isinstance(field[0], ast.stmt):
                setattr(node, name, self.in_blocks(field))
        if isinstance(node, ast.Compare):
            node.left = hook("operand", 0, node.left)
            node.comparators = [hook("operand", self.new_site(), right) for right in node.comparators]
        return node

    def in_blocks(self, statements: "list[ast.stmt]") -> "list[ast.stmt]":
        """A block starts the list, and follows each statement that holds others."""
        result: list[ast.stmt] = []
        site = None
        for statement in statements:
            if site is None:
                site = self.new_site()
                result.append(ast.Expr(hook("block", site)))
            result.append(statement)
            self.lines.append(f"{statement.lineno} {site}\n")
            if hasattr(statement, "body") or hasattr(statement, "cases"):
                site = None
        return result


def main() -> None:
    script, hooks, copy, lines = map(Path, sys.argv[1:])
    tree, instrumenter = ast.parse(script.read_bytes()), Instrumenter()
    futures = [own for own in tree.body if isinstance(own, ast.ImportFrom) and own.module == "__future__"]
    tree.body = [own for own in tree.body if own not in futures]
    instrumenter.visit(tree)
    start = f"_judge_block, _judge_operand = _judge_hooks({instrumenter.sites + 1})"
    maker = ast.parse(hooks.read_bytes()).body[-1]
    parts = [*map(ast.unparse, [*futures, maker]), start, ast.unparse(tree)]
    copy.write_text("\n".join(parts), "utf-8")
    lines.write_text("".join(instrumenter.lines))


main()
