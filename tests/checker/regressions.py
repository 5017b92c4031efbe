"""A case as one YAML file: a `command`, a `state`, any `files` that the command names, and the `answer`."""

import json
import shlex
from pathlib import Path

from .cases import Case
from .documents import Json

DEFAULT_NOW = "2026-01-01T00:00:00Z"
REQUIRED, OPTIONAL = {"command", "state", "answer"}, {"files", "now"}


def text_of(content: str | list[Json]) -> str:
    """A file is given as its text or as its objects. The checker reads those as JSON, which is YAML too."""
    return content if isinstance(content, str) else json.dumps({"kind": "List", "items": content})


def content_of(text: str) -> str | list[Json]:
    return json.loads(text)["items"] if text.startswith("{") else text


def read_regression(path: Path) -> Case:
    import yaml  # the rest of the checker needs no module but Python's own

    try:
        fields = json.loads(json.dumps(yaml.safe_load(path.read_text())))
    except yaml.YAMLError as error:
        raise ValueError(f"{path}: {error}") from error
    except TypeError as error:
        raise ValueError(f"{path}: a time needs quotes") from error
    if not isinstance(fields, dict) or not REQUIRED <= fields.keys() <= REQUIRED | OPTIONAL or not fields["answer"]:
        raise ValueError(f"{path}: expected a command, a state and an answer, and perhaps files and now")
    command, *args = shlex.split(fields["command"])
    files = {name: text_of(content) for name, content in fields.get("files", {}).items()}
    return Case(path.stem, command, args, fields.get("now", DEFAULT_NOW), fields["state"], {}, files, fields["answer"])


def write_regression(case: Case, problem: str, path: Path) -> None:
    """The right answer is left for a person to fill in."""
    import yaml

    fields = {
        "command": shlex.join([case.command, *case.args]),
        **({"now": case.now} if case.now != DEFAULT_NOW else {}),
        "state": case.objects,
        **({"files": {name: content_of(text) for name, text in case.files.items()}} if case.files else {}),
        "answer": case.answer,
    }
    body = yaml.safe_dump(json.loads(json.dumps(fields)), sort_keys=False, default_flow_style=None, width=120)
    path.write_text(f"# {' '.join(problem.split())}\n{body}")
