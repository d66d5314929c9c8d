"""What the buildbot scripts share: where things are, and running one step of a job."""

import os
import shlex
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

SOURCE = Path(__file__).resolve().parent.parent
DEFAULT_BUILD = SOURCE / "build"
JOBS = len(os.sched_getaffinity(0))


def say(message: str) -> None:
    print(f"==> {message}", flush=True)


def run(*command: str | Path, env: Mapping[str, str] | None = None) -> None:
    """Runs a command, and ends the script if it fails."""
    words = [str(word) for word in command]
    try:
        status = subprocess.run(words, env={**os.environ, **(env or {})}).returncode
    except FileNotFoundError:
        sys.exit(f"error: {words[0]} is not installed")
    if status != 0:
        sys.exit(f"error: `{shlex.join(words)}` failed with status {status}")


def build(folder: Path, *targets: str, env: Mapping[str, str] | None = None) -> None:
    run("cmake", "--build", folder, "--parallel", str(JOBS), "--target", *targets, env=env)
