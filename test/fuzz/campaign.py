"""Runs many batches side by side, and keeps a log from which a later run can go on."""

import json
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from pathlib import Path

from generator.kernel import Kernel, generate
from runner import Outcome, Report

Work = Callable[[Sequence[Kernel]], Report]
Results = dict[int, dict[str, Outcome]]  # by seed, and then by configuration


def read_log(log: Path | None) -> Results:
    results: Results = {}
    if log and log.exists():
        for entry in map(json.loads, log.read_text().splitlines()):
            results.setdefault(entry["seed"], {}).update(
                {name: Outcome(*outcome) for name, outcome in entry["outcomes"].items()})
    return results


def print_findings(seed: int, outcomes: dict[str, Outcome]) -> None:
    where: dict[Outcome, list[str]] = {}
    for name, outcome in outcomes.items():
        if outcome.is_finding:
            where.setdefault(outcome, []).append(name)
    for outcome, names in where.items():
        print(f"seed {seed}: {outcome.verdict} on {','.join(names)}: {outcome.detail}", flush=True)


def print_summary(results: Results, names: list[str], seconds: dict[str, float],
                  fresh: int) -> None:
    for name in names:
        counts = Counter(outcomes[name].verdict for outcomes in results.values())
        print(f"{name}: " + ", ".join(f"{count} {word}" for word, count in counts.most_common()))
    if fresh:
        steps = ", ".join(f"{step} {spent / fresh:.3f}" for step, spent in seconds.items())
        print(f"processor seconds a kernel: {sum(seconds.values()) / fresh:.3f} ({steps})")


def work_on(work: Work, seeds: list[int]) -> Report:
    return work([generate(seed) for seed in seeds])


def run_campaign(work: Work, names: list[str], seeds: list[int], batch_size: int, jobs: int,
                 log: Path | None) -> bool:
    """Whether nothing was found. `names` are the configurations on which `work` reports."""
    logged = read_log(log)
    results = {seed: {name: logged[seed][name] for name in names} for seed in seeds
               if logged.get(seed, {}).keys() >= set(names)}
    for seed, outcomes in results.items():
        print_findings(seed, outcomes)
    fresh = [seed for seed in seeds if seed not in results]
    batches = [fresh[start:start + batch_size] for start in range(0, len(fresh), batch_size)]
    seconds: dict[str, float] = {}
    pool = ProcessPoolExecutor(jobs)
    try:
        pending = {pool.submit(work_on, work, batch): batch for batch in batches}
        for finished in as_completed(pending):
            report = finished.result()
            for step, spent in report.seconds.items():
                seconds[step] = seconds.get(step, 0) + spent
            for seed in pending[finished]:
                results[seed] = report.outcomes[f"seed_{seed}"]
                print_findings(seed, results[seed])
                if log:
                    with log.open("a") as file:
                        print(json.dumps({"seed": seed, "outcomes": results[seed]}), file=file)
    finally:
        pool.shutdown(cancel_futures=True)
    print_summary(results, names, seconds, len(fresh))
    return not any(each.is_finding for outcomes in results.values() for each in outcomes.values())
