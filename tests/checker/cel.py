"""Evaluating a device selector."""

from collections.abc import Iterable
from typing import Any

from .cel_syntax import Tree, Unsupported, parse
from .cel_values import FUNCTIONS, CelError, Domains, Maybe, equal

Scope = dict[str, Any]

FUNCTION_NAMES = {name for name, *_ in FUNCTIONS}


def of_type(value: Any, *types: type) -> Any:
    if not isinstance(value, types):
        raise CelError("no such overload")
    return value


def truth(tree: Tree, scope: Scope) -> bool:
    return bool(of_type(evaluate(tree, scope), bool))


def decide(decisive: bool, operands: Iterable[tuple[Tree, Scope]]) -> bool:
    """An operand that decides hides the errors of the others."""
    failure = None
    for tree, scope in operands:
        try:
            if truth(tree, scope) == decisive:
                return decisive
        except CelError as error:
            failure = error
    if failure:
        raise failure
    return not decisive


def select(container: Any, key: Any) -> Any:
    if isinstance(container, list) and type(key) is int and 0 <= key < len(container):
        return container[key]
    if of_type(key, str) in of_type(container, dict) or isinstance(container, Domains):
        return container[key]
    raise CelError(f"no such key: {key}")


def apply(name: str, operands: list[Tree], scope: Scope) -> Any:
    if name not in FUNCTION_NAMES:
        raise Unsupported(f"the checker does not know the function {name}")
    values = [evaluate(each, scope) for each in operands]
    function = FUNCTIONS.get((name, *map(type, values)))
    if function is None:
        raise CelError(f"no such overload of {name}")
    return function(*values)


def call(name: str, operands: list[Tree], scope: Scope) -> Any:
    form: Any = name, *operands
    match form:
        case "has", ("select", container, ("literal", key)):
            return key in of_type(evaluate(container, scope), dict)
        case "bind", ("name", "cel"), ("name", variable), value, body:
            return evaluate(body, scope | {variable: outcome(value, scope)})
        case "exists", container, ("name", variable), body:
            items = of_type(evaluate(container, scope), list, dict)
            return decide(True, ((body, scope | {variable: item}) for item in items))
        case "orValue", optional, default:
            value = of_type(evaluate(optional, scope), Maybe).value
            return evaluate(default, scope) if value is None else value
    return apply(name, operands, scope)


def outcome(tree: Tree, scope: Scope) -> Any:
    """The value, or the error: that of a variable counts only where it is used."""
    try:
        return evaluate(tree, scope)
    except CelError as error:
        return error


def evaluate(tree: Tree, scope: Scope) -> Any:
    match tree:
        case "literal", value:
            return value
        case "name", name:
            value = select(scope, name)
            if isinstance(value, CelError):
                raise value
            return value
        case "list", items:
            return [evaluate(each, scope) for each in items]
        case "select", container, key:
            return select(evaluate(container, scope), evaluate(key, scope))
        case "maybe", container, (_, key):
            return Maybe(of_type(evaluate(container, scope), dict).get(key))
        case "call", name, operands:
            return call(name, operands, scope)
        case "?", condition, if_true, if_false:
            return evaluate(if_true if truth(condition, scope) else if_false, scope)
        case ("&&" | "||") as operator, left, right:
            return decide(operator == "||", [(left, scope), (right, scope)])
        case ("==" | "!=") as operator, left, right:
            return equal(evaluate(left, scope), evaluate(right, scope)) == (operator == "==")
        case "in", item, container:
            value, items = evaluate(item, scope), of_type(evaluate(container, scope), list, dict)
            return any(type(each) is type(value) and equal(value, each) for each in items)
    return apply(tree[0], list(tree[1:]), scope)


def holds(expression: str, device: Scope) -> bool:
    """Raises CelError where it fails, or gives no boolean."""
    return truth(parse(expression), {"device": device})
