"""Builds a batch of kernels, runs it in each configuration, and says what became of each kernel."""

import os
import re
import resource
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from configurations import Configuration
from generator.kernel import Kernel
from sources import HARNESS, device_source, reference_source

COMMON = ("-std=c++20", f"-I{HARNESS}", "-Wno-everything")
# The reference must round each product, whatever the processor has.
PLAIN = (*COMMON, "-O0", "-ffp-contract=off", "-fno-exceptions")
SANITIZERS = ("-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize-recover=all",
              "-gline-tables-only")
RESULT = re.compile(r"^(\w+) (ok|skipped|wrong|error|crash|hang) (.*)$", re.M)
TARGET_WORDS = {"host": "host", "opencl": "opencl|spir", "cuda": "cuda|ptx|cubin"}
TIMED_OUT = 124


class Outcome(NamedTuple):
    verdict: str  # one of RESULT's, or "compiler" or "warning"
    detail: str = ""

    @property
    def is_finding(self) -> bool:
        return self.verdict not in ("ok", "skipped")


@dataclass
class Report:
    outcomes: dict[str, dict[str, Outcome]] = field(default_factory=dict)  # kernel, configuration
    # Of processor time, for each step.
    seconds: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))

    def add(self, kernel: str, configuration: str, outcome: Outcome) -> None:
        """The first finding stands, so a lost image is not also an error at run time."""
        known = self.outcomes.setdefault(kernel, {})
        if not known.get(configuration, Outcome("ok")).is_finding:
            known[configuration] = outcome


class SetupError(Exception):
    """Something failed that says nothing about a kernel."""


@dataclass(frozen=True)
class Toolchain:
    compiler: Path
    clang: str
    folder: Path  # for the harness's objects and the batches
    options: tuple[str, ...] = ()

    def fibers(self) -> str:
        """The static library lets a program go to another machine, but conda-forge has none."""
        found = subprocess.run([self.clang, "--print-file-name=libboost_context.a"], check=True,
                               capture_output=True, text=True).stdout.strip()
        return found if Path(found).is_absolute() else "-lboost_context"

    def build_harness(self, main: str, *options: str) -> list[Path]:
        objects, home = [], self.folder / main
        home.mkdir(parents=True, exist_ok=True)
        for stem in (main, "reference", "schedule", "supervise"):
            source, made = HARNESS / f"{stem}.cpp", home / f"{stem}.o"
            compiler = str(self.compiler) if stem == "check_device" else self.clang
            if not made.exists():
                subprocess.run([compiler, *COMMON, "-O1", *options, "-c", source, "-o", made],
                               check=True)
            objects.append(made)
        return objects


def complaint(output: str) -> str:
    """The line of a compiler's output that says most."""
    for pattern in (r"Assertion .*", r"LLVM ERROR.*", r"(?:error|warning): (?!clang front).*",
                    r"Running pass.*(?!.*\n.*Running pass)$"):
        if found := re.search(pattern, output, re.M):
            return found[0][:300]
    return output.strip()[-300:]


class Batch:
    """Use it in a `with`, which removes its files."""

    def __init__(self, tools: Toolchain, harness: list[Path], kernels: Sequence[Kernel]) -> None:
        self.tools, self.harness, self.kernels = tools, harness, kernels
        self.report = Report()
        self._scratch = tempfile.TemporaryDirectory(dir=tools.folder)
        self.folder = Path(self._scratch.name)

    def __enter__(self) -> "Batch":
        return self

    def __exit__(self, *_: object) -> None:
        self._scratch.cleanup()

    def call(self, step: str, command: Sequence[str | Path], check: bool = False,
             settings: dict[str, str] | None = None) -> subprocess.CompletedProcess[str]:
        # PoCL would build again for each work-group size, and for Spoke's cache if that had a home.
        environment = {"POCL_WORK_GROUP_SPECIALIZATION": "0", "SPOKE_HOST_THREADS": "2",
                       **os.environ, "HOME": "", "XDG_CACHE_HOME": "", "TMPDIR": str(self.folder),
                       "POCL_CACHE_DIR": str(self.folder / step), **(settings or {})}
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        result = subprocess.run(command, capture_output=True, text=True, errors="replace",
                                env=environment)
        self.report.seconds[step] += sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
        if check and result.returncode != 0:
            raise SetupError(f"{step} failed:\n{result.stderr[-3000:]}")
        return result

    def write(self, text: str) -> Path:
        path = self.folder / f"part{len(list(self.folder.glob('*.cpp')))}.cpp"
        path.write_text(text)
        return path

    def compile_reference(self, *options: str) -> Path:
        source = self.write(reference_source(self.kernels))
        made = source.with_suffix(".o")
        self.call("reference", [self.tools.clang, *PLAIN, *options, "-c", source, "-o", made], True)
        return made

    def compile(self, kernels: Sequence[Kernel], users: list[Configuration]) -> list[Path]:
        """Objects with those of the kernels that compile. `users` share one level of -O."""
        if not kernels:
            return []
        source, level = self.write(device_source(kernels)), users[0].level
        made, targets = source.with_suffix(".o"), sorted({each.target for each in users})
        result = self.call(f"compile {level}", [
            "timeout", str(120 + 10 * len(kernels)), self.tools.compiler, *COMMON, level,
            "-Wbackend-plugin", "-fno-crash-diagnostics", f"-fsycl-targets={','.join(targets)}",
            *self.tools.options, "-c", source, "-o", made],
            settings={"LLVM_DISABLE_SYMBOLIZATION": "1"})
        if result.returncode == 0 and self.record_warnings(result.stderr, kernels, users):
            return [made]
        if len(kernels) > 1:
            named = [each for each in kernels if re.search(rf"{each.name}(?!\d)", result.stderr)]
            if not 0 < len(named) < len(kernels):
                named = list(kernels[:len(kernels) // 2])
            rest = [each for each in kernels if each not in named]
            return self.compile(named, users) + self.compile(rest, users)
        detail = "it took too long" if result.returncode == TIMED_OUT else complaint(result.stderr)
        for target in targets:
            own = [each for each in users if each.target == target]
            if len(targets) > 1 and self.compile(kernels, own):
                for each in own:
                    self.report.add(kernels[0].name, each.name,
                                    Outcome("skipped", "another target failed to compile it"))
            else:
                for each in own:
                    self.report.add(kernels[0].name, each.name, Outcome("compiler", detail))
        return []

    def record_warnings(self, output: str, kernels: Sequence[Kernel],
                        users: list[Configuration]) -> bool:
        """False if a warning names no kernel."""
        for warning in re.findall(r"warning: (.*)", output):
            if re.search("ha(s|ve) sub-groups of", warning):  # optional, so the run skips it
                continue
            named = [each for each in kernels if f"{each.name}_kernel" in warning]
            if not named:
                return False
            meant = [each for each in users if re.search(TARGET_WORDS[each.target], warning, re.I)]
            for each in meant or users:
                self.report.add(named[0].name, each.name, Outcome("warning", warning[:300]))
        return True

    def link(self, objects: list[Path], program: Path) -> None:
        self.call("link", [self.tools.compiler, *objects, *self.harness, self.tools.fibers(),
                           "-s", "-o", program], True)

    def run(self, program: Path, name: str, settings: dict[str, str]) -> str:
        result = self.call(name, [program], settings=settings)
        if result.returncode not in (0, 1):
            raise SetupError(f"{name} cannot run: {result.stderr[-1000:]}")
        for kernel, verdict, detail in RESULT.findall(result.stdout):
            self.report.add(kernel, name, Outcome(verdict, detail))
        for line in re.findall("SPOKE_CHECK: error: (.*)", result.stderr):
            named = [each for each in self.kernels if re.search(rf"{each.name}\b", line)]
            self.report.add((named or self.kernels)[0].name, name, Outcome("error", line))
        for kernel in self.kernels:
            if name not in self.report.outcomes.get(kernel.name, {}):
                raise SetupError(f"{name} said nothing of {kernel.name}: {result.stderr[-1000:]}")
        return result.stderr


def compare(tools: Toolchain, harness: list[Path], configurations: list[Configuration],
            kernels: Sequence[Kernel]) -> Report:
    with Batch(tools, harness, kernels) as batch:
        reference = batch.compile_reference()
        for level in sorted({each.level for each in configurations}):
            users = [each for each in configurations if each.level == level]
            if objects := batch.compile(kernels, users):
                program = batch.folder / f"kernels{level}"
                batch.link([reference, *objects], program)
                for each in users:
                    batch.run(program, each.name, each.environment())
        return batch.report


def build_program(tools: Toolchain, harness: list[Path], configuration: Configuration, folder: Path,
                  kernels: Sequence[Kernel]) -> Report:
    """Leaves a program in `folder` that checks the kernels wherever it runs."""
    with Batch(tools, harness, kernels) as batch:
        if objects := batch.compile(kernels, [configuration]):
            batch.link([batch.compile_reference(), *objects], folder / f"from_{kernels[0].name}")
        for kernel in kernels:
            batch.report.add(kernel.name, configuration.name, Outcome("ok"))
        return batch.report


def sanitize(tools: Toolchain, harness: list[Path], kernels: Sequence[Kernel]) -> Report:
    with Batch(tools, harness, kernels) as batch:
        program = batch.folder / "sanitized"
        batch.call("link", [tools.clang, *SANITIZERS, batch.compile_reference(*SANITIZERS),
                            *harness, tools.fibers(), "-o", program], True)
        # ASan's own stacks for locals know nothing of fibers, nor of alignments above 32.
        settings = {"ASAN_OPTIONS": "detect_stack_use_after_return=0"}
        print(batch.run(program, "sanitizers", settings), end="")
        return batch.report
