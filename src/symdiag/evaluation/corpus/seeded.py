"""Chance that is the same on every machine and in every release of Python, whatever the order of the input."""

import hashlib
import json


def lot(*parts: object) -> str:
    """A random-looking text that depends on nothing but the parts. To sort by it is to shuffle."""
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()
