"""The ways in which a kernel is built and run."""

from dataclasses import dataclass, field, replace


@dataclass(frozen=True)
class Configuration:
    name: str
    target: str
    level: str = "-O2"
    settings: dict[str, str] = field(default_factory=dict)

    def environment(self) -> dict[str, str]:
        return {"SYCL_BE": self.target} | self.settings

    def describe(self) -> str:
        settings = " ".join(f"{name}={value}" for name, value in self.environment().items())
        return f"{self.name} (-std=c++20 {self.level} -fsycl-targets={self.target}; {settings})"


# Only the host's code depends on -O. With no cache, its streaming stores run in any launch.
ALL = {each.name: each for each in (
    *(Configuration(f"host-{isa}", "host",
                    settings={"SPOKE_HOST_ISA": isa, "SPOKE_HOST_CACHE_MB": "0"})
      for isa in ("avx512", "avx2", "baseline")),
    Configuration("host-O0", "host", "-O0"),
    Configuration("host-sanitized", "host", "-fsanitize=spoke"),
    *(Configuration(f"opencl-{form}", "opencl", settings={"SPOKE_OPENCL_IMAGE": form})
      for form in ("spirv", "source")),
    *(Configuration(f"opencl-{name}", "opencl",
                    settings={"SPOKE_OPENCL_IMAGE": "source", "SPOKE_OPENCL_COARSEN": coarsen})
      for name, coarsen in (("usual", "0"), ("x4", "1"))),
    Configuration("cuda", "cuda"),
    Configuration("cuda-x4", "cuda", settings={"SPOKE_CUDA_COARSEN": "1"}))}


def parse_driver(text: str) -> tuple[str, dict[str, str]]:
    """NAME=VENDORS[:LIBRARIES]: the folder of the driver's .icd file, and of what it loads."""
    name, _, folders = text.partition("=")
    if not name or not folders:
        raise ValueError(text)
    return name, dict(zip(("OCL_ICD_VENDORS", "LD_LIBRARY_PATH"), folders.split(":", 1)))


def choose(names: list[str], drivers: dict[str, dict[str, str]]) -> list[Configuration]:
    """A name is that of a configuration or of a target, and may end in @DRIVER."""
    chosen = []
    for name in names:
        stem, _, driver = name.partition("@")
        matches = [each for each in ALL.values() if stem in (each.name, each.target)]
        if not matches:
            raise ValueError(f"there is no configuration '{stem}'; there are {', '.join(ALL)}")
        if driver and driver not in drivers:
            raise ValueError(f"no --driver is named '{driver}'")
        chosen += [replace(each, name=f"{each.name}@{driver}",
                           settings=each.settings | drivers[driver]) if driver else each
                   for each in matches]
    return chosen
