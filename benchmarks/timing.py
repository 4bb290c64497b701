"""Timing, and the table of ratios that every benchmark prints."""

import time
from collections.abc import Callable


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def best_of(*works: Callable[[], object], repeats: int = 3) -> list[float]:
    """The shortest time of each work. They take turns, so a busy spell slows them all alike."""
    rounds = [[seconds(work) for work in works] for _ in range(repeats)]
    return [min(times) for times in zip(*rounds, strict=True)]


def row(work: str, ours: str, peer: str, result: str, target: str, met: bool | None) -> None:
    verdict = {True: "met", False: "MISSED", None: ""}[met]
    print(f"{work:<52} {ours:>10} {peer:>10} {result:>10} {target:>8}  {verdict}", flush=True)


def heading() -> None:
    row("work", "labcore", "peer", "result", "target", None)


def ratio_row(work: str, ours: float, peer: float, target: float) -> None:
    """Two times in seconds, and how many times faster labcore is and should be."""
    ratio = peer / ours
    row(work, f"{ours:.3f} s", f"{peer:.3f} s", f"{ratio:.1f}x", f"{target:g}x", ratio >= target)
