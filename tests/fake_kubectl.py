#!/usr/bin/python3
"""Stands in for kubectl, in the folder $FAKE_CLUSTER that fake_cluster.py fills. Each call is logged there."""

import json
import os
import socket
import sys
import threading
from contextlib import suppress
from pathlib import Path

FOLDER = Path(os.environ["FAKE_CLUSTER"])


def copy(source, target):
    with suppress(OSError):
        while data := source.recv(1 << 16):
            target.sendall(data)
    with suppress(OSError):
        target.shutdown(socket.SHUT_RDWR)


def proxy(path):
    listener = socket.socket(socket.AF_UNIX)
    listener.bind(path)
    listener.listen(128)
    print(f"Starting to serve on {path}", flush=True)
    while True:
        client = listener.accept()[0]
        server = socket.create_connection(("127.0.0.1", int((FOLDER / "port").read_text())))
        for ends in (client, server), (server, client):
            threading.Thread(target=copy, args=ends).start()


def main(words):
    if words[0] == "stowage":
        os.execvp("kubectl-stowage", ["kubectl-stowage", *words[1:]])
    with (FOLDER / "calls").open("a") as calls:
        print(json.dumps({"pid": os.getpid(), "words": words}), file=calls)
    if words[0] == "proxy":
        proxy(words[words.index("--unix-socket") + 1])
    if "get" not in words:
        sys.exit(f"the fake kubectl only gets: {words}")
    sys.stdout.write((FOLDER / "everything").read_text())


if __name__ == "__main__":
    main(sys.argv[1:])
