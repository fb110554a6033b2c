"""Finds the sentences in source files, each as a pattern with `{}` for what it fills in."""

import ast
import re

_WORDS = re.compile(r"(?<![\w\\|(?:<])[A-Za-z']{2,},? [a-z']+,? [a-z']+|^[A-Za-z ']+ [a-z]+: \{\}")


def strings(path):
    """Yield every string of a module but its docstrings, log lines and patterns."""

    def walk(node):
        if isinstance(node, ast.JoinedStr):
            yield "".join(p.value if isinstance(p, ast.Constant) else "{}" for p in node.values)
            for part in node.values:
                if isinstance(part, ast.FormattedValue):
                    yield from walk(part.value)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node.value
        elif not _unspoken(node):
            for child in ast.iter_child_nodes(node):
                yield from walk(child)

    return walk(ast.parse(path.read_text("utf-8")))


def _unspoken(node):
    if isinstance(node, ast.Call):
        return ast.unparse(node.func).startswith(("log.", "re.", "sa.text"))
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def sentences(path):
    return [text for text in strings(path) if _WORDS.search(text.replace(" {} ", " some "))]
