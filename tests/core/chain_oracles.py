"""Chains worked out the slow, plain way: in fractions, and by listing every path."""

import math
from fractions import Fraction
from itertools import product

import numpy as np

from hmmstudio import core


def log_of(fraction):
    if fraction in (0, math.inf):
        return math.inf if fraction else -math.inf
    return math.log(fraction.numerator) - math.log(fraction.denominator)


def logs_of(table):
    return np.vectorize(log_of, otypes=[float])(np.array(table, object))


def solve(matrix, right):
    """Gauss-Jordan elimination. `right` has a row for each equation."""
    rows = [[Fraction(x) for x in (*a, *b)] for a, b in zip(matrix, right, strict=True)]
    for k in range(len(rows)):
        pivot = next(i for i in range(k, len(rows)) if rows[i][k])
        rows[k], rows[pivot] = rows[pivot], rows[k]
        rows[k] = [x / rows[k][k] for x in rows[k]]
        for i in set(range(len(rows))) - {k}:
            rows[i] = [x - rows[i][k] * y for x, y in zip(rows[i], rows[k], strict=True)]
    return [row[len(rows) :] for row in rows]


def until_exit(a, states, rewards):
    return solve([[(i == j) - a[i][j] for j in states] for i in states], rewards)


def reachable(a, first, stop=None):
    found = [first]
    for i in found:
        found += [j for j, p in enumerate(a[i]) if p and i != stop and j not in found]
    return set(found)


def closed_classes(a):
    reach = [reachable(a, i) for i in range(len(a))]
    return sorted({tuple(sorted(r)) for i, r in enumerate(reach) if all(i in reach[j] for j in r)})


def stationary(a, states):
    balance = [[a[i][j] - (i == j) for i in states] for j in states[1:]]
    shares = solve([[1] * len(states), *balance], [[1]] + [[0]] * len(balance))
    return [shares[states.index(i)][0] if i in states else 0 for i in range(len(a))]


def passage_times_to(a, j):
    n = len(a)
    sure = [i for i in range(n) if i != j and all(j in reachable(a, k) for k in reachable(a, i, stop=j))]
    times = dict(zip(sure, (row[0] for row in until_exit(a, sure, [[1]] * len(sure))), strict=True))
    if all(k in sure for k in range(n) if a[j][k] and k != j):
        times[j] = 1 + sum(a[j][k] * times[k] for k in sure)
    return [times.get(i, math.inf) for i in range(n)]


def awkward_matrix(generator, n, leaks=(12, 20, 200)):
    """Rows of fractions: mostly zeros, so often periodic or reducible, and with tiny leaks."""
    weights = [0] * (n + 2) + [1, 3, *(Fraction(1, 10**digits) for digits in leaks)]
    rows = [[Fraction(weights[k]) for k in generator.integers(len(weights), size=n)] for _ in range(n)]
    for row in rows:
        row[generator.integers(n)] = Fraction(1)
    return [[x / sum(row) for x in row] for row in rows]


def random_rows(generator, count, width):
    """Tenths, so with zeros and ties."""
    return generator.multinomial(10, generator.dirichlet(np.full(width, 2)), count) / 10


def random_chain(generator, n, order, share=0.6):
    keys = [key for k in range(2, order + 1) for key in product(range(n), repeat=k)]
    keys = [keys[k] for k in generator.permutation(len(keys)) if generator.random() < share]
    histories = dict(zip(keys, random_rows(generator, len(keys), n), strict=True))
    start, transition = random_rows(generator, 1, n)[0], random_rows(generator, n, n)
    return core.MarkovChain(start, transition, order=order, histories=histories)


def history_used(model, past):
    stored = set(model.histories)
    return next((past[k:] for k in range(len(past)) if past[k:] in stored), past[-1:])


def row_for(model, history):
    if len(history) < 2:
        return model.transition[history[0]] if history else model.start
    return model.histories[history]


def prior(model, path, number=float):
    return math.prod(number(row_for(model, history_used(model, path[:t]))[j]) for t, j in enumerate(path))


def density(emission, state, x):
    if x is None:
        return 1
    if emission.kind == "categorical":
        return emission.probabilities[state, x]
    if emission.kind == "poisson":
        return emission.rates[state] ** x * math.exp(-emission.rates[state]) / math.factorial(x)
    mean, variance = emission.table[state]
    return math.exp(-((x - mean) ** 2) / 2 / variance) / math.sqrt(2 * math.pi * variance)


def joints(model, sequence, number=float):
    """P(O, Q) of every path."""
    return {
        path: prior(model, path, number)
        * math.prod(number(density(model.emission, j, x)) for j, x in zip(path, sequence, strict=True))
        for path in product(range(model.n_states), repeat=len(sequence))
    }


def marginals(weights, n):
    """T×N: the weight of the paths through each cell."""
    table = np.zeros((len(next(iter(weights))), n))
    for path, weight in weights.items():
        table[np.arange(len(path)), path] += weight
    return table
