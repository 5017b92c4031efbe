"""The jobs' input files, each made once."""

import hashlib
import json
import shutil
import subprocess
import sys
from pathlib import Path
from typing import IO, NamedTuple

from workloads.objects import Object

from .jobs import Job

WORKLOAD = Path(__file__).resolve().parent.parent / "workload.py"


class Inputs(NamedTuple):
    directory: Path
    stowage: str
    seed: int
    trace: Path | None

    def file(self, job: Job, form: str) -> Path:
        """`form` is as in a Job. Peers and the checker read `lines`."""
        path = self.directory / f"{job.workload}-{job.nodes}-{self.seed}.{form}"
        if not path.exists():
            self.directory.mkdir(parents=True, exist_ok=True)
            unfinished = path.with_suffix(".part")
            with unfinished.open("wb") as output:
                self._write(job, form, output)
            unfinished.rename(path)
        return path

    def of_build(self, stowage: str) -> "Inputs":
        """Another build packs its own, since it may not read this one's."""
        digest = hashlib.sha256(Path(shutil.which(stowage) or stowage).read_bytes()).hexdigest()
        return self._replace(directory=self.directory / digest[:12], stowage=stowage)

    def objects(self, job: Job) -> list[Object]:
        with self.file(job, "lines").open() as lines:
            return list(json.loads(f"[{','.join(lines)}]"))

    def _write(self, job: Job, form: str, output: IO[bytes]) -> None:
        flags = {"kubectl": ["--kubectl"], "json": ["--served"], "msgpack": ["--served"]}.get(form, [])
        flags += ["--trace", str(self.trace)] if self.trace else []
        command = [sys.executable, str(WORKLOAD), job.workload, f"--nodes={job.nodes}", f"--seed={self.seed}", *flags]
        convert = {"packed": self._pack, "msgpack": to_msgpack}.get(form)
        with subprocess.Popen(command, stdout=subprocess.PIPE if convert else output) as maker:
            if convert and maker.stdout:
                convert(maker.stdout, output)
        if maker.returncode != 0:
            raise subprocess.CalledProcessError(maker.returncode, command)

    def _pack(self, lines: IO[bytes], output: IO[bytes]) -> None:
        subprocess.run([self.stowage, "pack"], stdin=lines, stdout=output, check=True)


def to_msgpack(lines: IO[bytes], output: IO[bytes]) -> None:
    import msgpack  # only this form needs it

    output.writelines(msgpack.packb(json.loads(line)) for line in lines)
