"""Translators: each writes a chain as a program, and none gives a verdict."""
