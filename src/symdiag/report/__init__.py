"""Showing diagnoses to people."""
