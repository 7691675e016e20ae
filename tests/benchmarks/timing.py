"""Timing on a machine that has other work to do."""

import math
import time

SECONDS_PER_CELL = 0.4


def race(*sides, least_rounds=3):
    """Each side's result and best time. They take turns, so that other load on the machine hits both."""
    results, best = [None] * len(sides), [math.inf] * len(sides)
    deadline, rounds = time.perf_counter() + SECONDS_PER_CELL, 0
    while rounds < least_rounds or time.perf_counter() < deadline:
        for side, function in enumerate(sides):
            started = time.perf_counter()
            results[side] = function()
            best[side] = min(best[side], time.perf_counter() - started)
        rounds += 1
    return results, best


def print_table(headings, workloads, measure, words):
    print("|", " | ".join(["Workload", *headings]), "|")
    print("|---" * (len(headings) + 1) + "|")
    for name, workload in workloads.items():
        if not words or any(word in name for word in words):
            print("|", " | ".join([name, *measure(*workload)]), "|", flush=True)
    print()
