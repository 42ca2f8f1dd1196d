"""Feedback from a diagnosis, and the loop that has a model mend its chain."""
