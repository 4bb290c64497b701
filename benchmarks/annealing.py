"""Annealing a MaxCut graph beside dwave-samplers, and Hopfield's memory at growing sizes.

    python benchmarks/annealing.py --graph G1.txt --cut 11600

Each annealer is timed on the one call that reaches the cut with a chance of 99%. Trial runs find
how many chains that takes at each number of sweeps, and each side keeps its quickest setting.
Building the problem is not timed. G-set graphs: https://web.stanford.edu/~yyye/yyye/Gset/
"""

import argparse
import math
from functools import partial
from pathlib import Path

import dimod
import numpy as np
from dwave.samplers import SimulatedAnnealingSampler
from threadpoolctl import threadpool_limits
from timing import best_of, heading, ratio_row, row

from labcore import BoltzmannMachine, Hopfield, anneal

SWEEPS = (100, 200, 400, 1000)
TRIALS = 200  # chains that estimate the chance of one chain


def read_graph(path):
    size = int(path.read_text(encoding="ascii").split(maxsplit=1)[0])
    first, second, weight = np.loadtxt(path, skiprows=1, dtype=int, unpack=True, encoding="ascii")
    edges = np.zeros((size, size))
    edges[first - 1, second - 1] = weight
    return edges + edges.T


def annealers(edges, hot_and_cold=None):
    """Ours and the peer, as functions from chains and sweeps to cuts. Energy is minus the cut."""
    machine = BoltzmannMachine(len(edges), 0)
    machine.W, machine.b = -2 * edges, edges.sum(axis=1)
    problem = dimod.BQM(-machine.b, -np.triu(machine.W), 0, "BINARY")
    problem.change_vartype("SPIN")  # its own form, so that no call has to convert it

    def ours(chains, sweeps):
        schedule = np.linspace(*hot_and_cold, sweeps) if hot_and_cold else None
        return -machine.energy(anneal(machine, chains, sweeps, temperatures=schedule, rng=0))

    def peer(chains, sweeps):
        options = {"num_sweeps": sweeps}
        if hot_and_cold:
            betas = 1 / np.linspace(*hot_and_cold, sweeps)
            options = {"beta_schedule_type": "custom", "beta_schedule": betas}
        found = SimulatedAnnealingSampler().sample(problem, num_reads=chains, seed=0, **options)
        return -found.record.energy

    return ours, peer


def quickest_call(annealer, cut):
    """The call that reaches the cut soonest, or None if no trial did."""
    calls = []
    for sweeps in SWEEPS:
        hits = (annealer(TRIALS, sweeps) >= cut).sum()
        if hits:
            chains = math.ceil(math.log(0.01) / math.log1p(-hits / (TRIALS + 1)))
            calls.append(partial(annealer, chains, sweeps))
    return calls[np.argmin(best_of(*calls, repeats=2))] if calls else None


def compare(work, pair, cut):
    calls = [quickest_call(annealer, cut) for annealer in pair]
    settings = ["{} x {}".format(*call.args) if call else "never" for call in calls]
    if all(calls):
        ratio_row(work, *best_of(*calls, repeats=5), target=1)
    row("  chains x sweeps" if all(calls) else work, *settings, "", "", None)


def time_hopfield(units, count, cues):
    rng, network = np.random.default_rng(0), Hopfield(units)
    patterns = rng.choice([-1.0, 1.0], (count, units))
    damaged = rng.choice(patterns, cues) * rng.choice([-1, 1], (cues, units), p=[0.1, 0.9])
    network.store(patterns)
    store, recall = best_of(
        lambda: Hopfield(units).store(patterns), lambda: network.recall(damaged)
    )
    row(f"Hopfield, {units} units: store {count} patterns", f"{store:.3f} s", "", "", "", None)
    row(f"  recall from {cues} cues", f"{recall:.3f} s", "", "", "", None)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--graph", type=Path, help="a G-set file; without it, only Hopfield runs")
    parser.add_argument("--cut", type=int, default=11_600, help="the cut to reach")
    parser.add_argument(
        "--tuned",
        type=float,
        nargs=2,
        default=(3.0, 0.4),
        metavar=("HOT", "COLD"),
        help="the ends of a tuned linear schedule for both sides (default: G1's)",
    )
    options = parser.parse_args()
    heading()
    if options.graph:
        edges, work = read_graph(options.graph), f"{options.graph.stem} to a cut of {options.cut}"
        compare(f"{work}, default schedules", annealers(edges), options.cut)
        compare(f"{work}, one tuned schedule", annealers(edges, options.tuned), options.cut)
    for sizes in [(500, 50, 100), (500, 50, 1000), (5000, 500, 100)]:
        time_hopfield(*sizes)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
