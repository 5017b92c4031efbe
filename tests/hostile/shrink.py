"""Cutting a failing case down to what makes it fail."""

import re
from copy import deepcopy

# An object is not worth reading without these, or not valid.
KEPT_FIELDS = {
    "apiVersion",
    "kind",
    "metadata",
    "name",
    "key",
    "operator",
    "effect",
    "topologyKey",
    "type",
    "maxSkew",
    "uid",
}


def gist(problems):
    """What two cases share when they fail in the same way: the first problem's words, without names and numbers."""
    return re.findall(r"(?<![\w/'\"-])[A-Za-z]{3,}(?![\w/'\"-])", problems[0])[:6] if problems else None


def parts(value):
    """Each container and key at which something might be left out: outer ones first, and a list's last first."""
    if isinstance(value, (dict, list)):
        for key in list(value) if isinstance(value, dict) else reversed(range(len(value))):
            if key not in KEPT_FIELDS:
                yield value, key
            if key in (value if isinstance(value, dict) else range(len(value))):
                yield from parts(value[key])


def shrink(case, judge):
    """Leaves out objects, flags and fields, one at a time, while `judge` finds the same kind of problem."""
    case, wanted = case._replace(args=list(case.args), objects=[deepcopy(each) for each in case.objects]), gist(
        judge(case)
    )

    def drop(container, key):
        value = container.pop(key)
        if gist(judge(case)) == wanted:
            return True
        if isinstance(container, list):
            container.insert(key, value)
        else:
            container[key] = value
        return False

    def drop_entries(entries):
        return [drop(entries, index) for index in reversed(range(len(entries)))]

    while any(drop_entries(case.objects) + drop_entries(case.args)):
        pass
    for container, key in parts(case.objects):
        drop(container, key)
    return case._replace(files={name: text for name, text in case.files.items() if name in case.args})
