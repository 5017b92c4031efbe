"""Parsing the part of CEL that device selectors use."""

import re
from functools import cache
from typing import Any

# A tree is an operator and its operands: ("literal", 1), ("name", "device"), ("call", "size", [tree]), ("==", a, b).
Tree = tuple[Any, ...]

TOKEN = re.compile(r"""\s*(\d+|[A-Za-z_]\w*|'[^'\\]*'|"[^"\\]*"|[=!<>]=|&&|\|\||\.\?|[-<>%!?:.,()\[\]])""")
LOOSEST_FIRST = (("||",), ("&&",), ("==", "!=", "<", "<=", ">", ">=", "in"), ("%",))


class Unsupported(ValueError):
    """The expression may be good CEL, but the checker cannot judge it."""


class Parser:
    def __init__(self, text: str) -> None:
        if TOKEN.sub("", text).strip():
            raise Unsupported(f"the checker cannot read {text!r}")
        self._text, self._tokens = text, ["", *reversed(TOKEN.findall(text))]

    def whole(self) -> Tree:
        tree = self._expression()
        self._expect("")
        return tree

    def _take(self, *wanted: str) -> str | None:
        return self._tokens.pop() if self._tokens[-1] in wanted else None

    def _expect(self, wanted: str) -> None:
        if self._take(wanted) is None:
            raise Unsupported(f"the checker cannot read {self._text!r} at {self._tokens[-1]!r}")

    def _word(self) -> str:
        if not self._tokens[-1].isidentifier():
            raise Unsupported(f"the checker cannot read {self._text!r} at {self._tokens[-1]!r}")
        return self._tokens.pop()

    def _expression(self) -> Tree:
        condition = self._binary(0)
        if not self._take("?"):
            return condition
        if_true = self._binary(0)
        self._expect(":")
        return "?", condition, if_true, self._expression()

    def _binary(self, level: int) -> Tree:
        if level == len(LOOSEST_FIRST):
            return self._unary()
        tree = self._binary(level + 1)
        while operator := self._take(*LOOSEST_FIRST[level]):
            tree = operator, tree, self._binary(level + 1)
        return tree

    def _unary(self) -> Tree:
        if operator := self._take("!", "-"):
            return operator, self._unary()
        tree = self._primary()
        while operator := self._take(".", ".?", "["):
            if operator == "[":
                tree = "select", tree, self._expression()
                self._expect("]")
                continue
            name = self._word()
            if operator == "." and self._take("("):
                tree = "call", name, [tree, *self._list(")")]
            else:
                tree = "select" if operator == "." else "maybe", tree, ("literal", name)
        return tree

    def _primary(self) -> Tree:
        if self._take("("):
            tree = self._expression()
            self._expect(")")
            return tree
        if self._take("["):
            return "list", self._list("]")
        if self._tokens[-1].isdigit():
            return "literal", int(self._tokens.pop())
        if self._tokens[-1].startswith(("'", '"')):
            return "literal", self._tokens.pop()[1:-1]
        name = self._word()
        if name in ("true", "false"):
            return "literal", name == "true"
        return ("call", name, self._list(")")) if self._take("(") else ("name", name)

    def _list(self, closer: str) -> list[Tree]:
        trees: list[Tree] = []
        while not self._take(closer):
            if trees:
                self._expect(",")
            trees.append(self._expression())
        return trees


@cache
def parse(text: str) -> Tree:
    return Parser(text).whole()
