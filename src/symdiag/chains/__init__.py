"""Chains as they arrive: input records, and their division into steps."""
