"""HMM Studio: see Markov chains and hidden Markov models work."""
