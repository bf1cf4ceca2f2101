"""Checks that Tessera's time and memory grow no faster than the work."""

import argparse
from pathlib import Path

from tools import drivers, memory_watch
from tools.sweep.player import Player

SCALING_GROUP = "scaling/"
# Ten times the work may cost this many times the time or memory: it no longer fits the same caches.
MOST_GROWTH = 15


def check_scaling(cases: list[str], arguments: argparse.Namespace, variables: dict[str, str]) -> bool:
    """Each case has a process of its own, for its peak memory."""
    def measure(case: str) -> tuple[float, float]:
        with Player(drivers.tessera(), arguments, variables) as player:
            return player.time(case), memory_watch.peak_kilobytes(Path(f"/proc/{player.process.pid}")) / 1024

    print(f"{'ten times the':<14} {'ms':>9} {'ms':>9} {'growth':>7} {'MiB':>7} {'MiB':>7} {'growth':>7}")
    growths = []
    for name in (case.removesuffix("/small") for case in cases if case.endswith("/small")):
        (time, memory), (more_time, more_memory) = measure(f"{name}/small"), measure(f"{name}/large")
        growths += [more_time / time, more_memory / memory]
        print(f"{name.removeprefix(SCALING_GROUP):<14} {time:9.1f} {more_time:9.1f} {growths[-2]:6.1f}x "
              f"{memory:7.0f} {more_memory:7.0f} {growths[-1]:6.1f}x", flush=True)
    return all(growth <= MOST_GROWTH for growth in growths)
