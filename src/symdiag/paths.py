"""Where SymDiag keeps things between runs."""

import os
from pathlib import Path


def cache_dir() -> Path:
    """SYMDIAG_CACHE_DIR, else the platform's user cache. The folder may not exist yet."""
    if setting := os.environ.get("SYMDIAG_CACHE_DIR"):
        return Path(setting).expanduser().absolute()
    from platformdirs import user_cache_path

    return user_cache_path("symdiag", appauthor=False)
