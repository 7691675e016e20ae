"""The benchmark's tasks in dynamax: each is one jitted function, on data that is already on the device."""

import jax
import jax.numpy as jnp
import numpy as np
from dynamax import hidden_markov_model as hmm
from jax.scipy import stats

jax.config.update("jax_enable_x64", True)


class Dynamax:
    """Sequences of one length share a `vmap`. Padding them to the longest would double the work."""

    def __init__(self, model, sequences):
        self.model, self.kind = model, model.emission.kind
        self.parameters = tuple(map(jnp.asarray, (model.start, model.transition, model.emission.table)))
        lengths = np.array([len(sequence) for sequence in sequences])
        groups = [np.flatnonzero(lengths == length) for length in np.unique(lengths)]
        self.batches = [jnp.asarray(np.stack([sequences[k] for k in group])) for group in groups]
        self.order = np.argsort(np.concatenate(groups))

    def in_order(self, batches):
        """Results for each batch, as one array in the order of the data."""
        rows = [row for batch in batches for row in np.asarray(batch)]
        return np.concatenate([rows[k] for k in self.order])

    def likelihood(self):
        return self._jitted(
            lambda *given: sum(p.marginal_loglik.sum() for p in self._run(hmm.hmm_filter, *given))
        )

    def posterior(self):
        return self._jitted(lambda *given: [p.smoothed_probs for p in self._run(hmm.hmm_smoother, *given)])

    def viterbi(self):
        return self._jitted(lambda *given: self._run(hmm.hmm_posterior_mode, *given))

    def baum_welch(self, passes):
        update = jax.jit(self._update)

        def fit():
            parameters, history = self.parameters, []
            for _ in range(passes):
                parameters, log_likelihood = update(parameters, self.batches)
                history.append(float(log_likelihood))
            return history

        return fit

    def sampling(self, length):
        n, (start, transition, table) = self.model.n_states, self.parameters
        if self.kind == "categorical":
            twin, given = hmm.CategoricalHMM(n, 1, table.shape[1]), {"emission_probs": table[:, None]}
        elif self.kind == "poisson":
            twin, given = hmm.PoissonHMM(n, 1), {"emission_rates": table}
        else:
            twin = hmm.DiagonalGaussianHMM(n, 1)
            given = {"emission_means": table[:, :1], "emission_scale_diags": table[:, 1:] ** 0.5}
        parameters, _ = twin.initialize(initial_probs=start, transition_matrix=transition, **given)
        draw, key = jax.jit(lambda key: twin.sample(parameters, key, length)), jax.random.PRNGKey(0)
        return lambda: jax.block_until_ready(draw(key))

    def _jitted(self, function):
        compiled = jax.jit(function)
        return lambda: jax.block_until_ready(compiled(self.parameters, self.batches))

    def _run(self, algorithm, parameters, batches):
        start, transition, table = parameters
        log_table = jnp.log(table).T

        def on(sequence):
            if self.kind == "categorical":
                logs = log_table[sequence]
            elif self.kind == "poisson":
                logs = stats.poisson.logpmf(sequence[:, None], table[:, 0])
            else:
                logs = stats.norm.logpdf(sequence[:, None], table[:, 0], table[:, 1] ** 0.5)
            return algorithm(start, transition, logs)

        # A `vmap` over one sequence would only slow its loop down.
        return [
            jax.vmap(on)(batch) if len(batch) > 1 else jax.tree.map(lambda x: x[None], on(batch[0]))
            for batch in batches
        ]

    def _update(self, parameters, batches):
        found, n = self._run(hmm.hmm_smoother, parameters, batches), self.model.n_states
        gamma = jnp.concatenate([p.smoothed_probs.reshape(-1, n) for p in found])
        seen = jnp.concatenate([batch.ravel() for batch in batches])
        weights = gamma.sum(axis=0)
        if self.kind == "categorical":
            table = (jnp.zeros(parameters[2].T.shape).at[seen].add(gamma) / weights).T
        else:
            table = (seen @ gamma / weights)[:, None]
        if self.kind == "gaussian":
            table = jnp.column_stack([table, (gamma * (seen[:, None] - table.T) ** 2).sum(axis=0) / weights])
        start = sum(p.initial_probs.sum(axis=0) for p in found)
        moves = sum(p.trans_probs.sum(axis=0) for p in found)
        updated = start / start.sum(), moves / moves.sum(axis=1, keepdims=True), table
        return updated, sum(p.marginal_loglik.sum() for p in found)
