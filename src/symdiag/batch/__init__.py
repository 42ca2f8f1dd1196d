"""Diagnosing many chains, as a stream."""
