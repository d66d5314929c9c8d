#!/usr/bin/env python3
"""Checks that each folder of the runtime includes only those below it, and uses only its locks."""

import re
import sys
from pathlib import Path

RUNTIME = Path(__file__).resolve().parent.parent / "runtime"

# From the bottom up. Folders of one layer do not know each other.
LAYERS = [
    {"support", "print", "recompile"},
    {"plugin"},
    {"platform"},
    {"memory", "kernel"},
    {"schedule"},
    {"execute"},
    {"observe", "buffer"},
    {"queue"},
    {"graph"},
    {"api"},
]
LEVELS = {folder: level for level, layer in enumerate(LAYERS) for folder in layer}
# The dependency engine is tested alone, so it may reach no plugin.
ONLY = {"schedule": {"support"}}

INCLUDE = re.compile(r'^#include (?:<runtime/|"\.\./)(\w+)/', re.MULTILINE)
# A lock of its own would have no place in the order. A pointer to one is the user's.
UNRANKED_LOCK = re.compile(r"std::(?:shared_|recursive_|timed_)?mutex \w")


def faults_of(source: Path) -> list[str]:
    own = source.relative_to(RUNTIME).parts[0]
    if own not in LEVELS:
        return [f"the folder {own} is in no layer"]
    text = source.read_text()
    allowed = ONLY.get(own, {folder for folder, level in LEVELS.items() if level < LEVELS[own]})
    faults = [f"{own} may not include {used}"
              for used in sorted(set(INCLUDE.findall(text)) - allowed - {own})]
    if source.name != "locks.hpp" and UNRANKED_LOCK.search(text):
        faults.append("a lock must be one of support/locks.hpp")
    return faults


def main() -> None:
    faults = [f"{source}: {fault}"
              for source in sorted(RUNTIME.glob("*/*.[ch]pp")) for fault in faults_of(source)]
    if faults:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
