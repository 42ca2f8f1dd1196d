"""Comparing verifiers on labelled chains: the baselines, the ablations and the scores."""
