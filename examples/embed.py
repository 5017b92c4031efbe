#!/usr/bin/env python3
"""Plans the file named by its argument through libstowage, and prints the plan as JSON.

The library is found as any other is: set LD_LIBRARY_PATH if it is not installed for the whole system.
"""

import json
import os
import sys
from ctypes import CDLL, POINTER, byref, c_char_p, c_size_t, c_void_p, string_at
from typing import Any

STW_ERROR = 2

library = CDLL("libstowage.so.1")
library.stw_create.restype = c_void_p
library.stw_error.restype = c_char_p
library.stw_error.argtypes = library.stw_destroy.argtypes = library.stw_free.argtypes = [c_void_p]
library.stw_set.argtypes = [c_void_p, c_char_p, c_char_p]
library.stw_feed_file.argtypes = [c_void_p, c_char_p]
library.stw_run.argtypes = [c_void_p, c_char_p, POINTER(c_void_p), POINTER(c_size_t)]


class StowageError(Exception):
    pass


def answer(command: str, path: str, **flags: str) -> Any:
    """For example: answer("plan", "cluster.json", consolidate="true", max_moves="100")."""
    session = library.stw_create()
    document, size = c_void_p(), c_size_t()
    if not session:
        raise MemoryError

    def check(status: int) -> None:
        if status >= STW_ERROR:
            raise StowageError(library.stw_error(session).decode())

    try:
        for name, value in {**flags, "output": "json"}.items():
            check(library.stw_set(session, name.encode(), value.encode()))
        check(library.stw_feed_file(session, os.fsencode(path)))
        check(library.stw_run(session, command.encode(), byref(document), byref(size)))
        return json.loads(string_at(document, size.value))
    finally:
        library.stw_free(document)
        library.stw_destroy(session)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("usage: embed.py FILE")
    try:
        print(json.dumps(answer("plan", sys.argv[1]), indent=2))
    except StowageError as error:
        sys.exit(f"embed.py: {error}")
