"""The chains of `chains.txt`."""

from pathlib import Path


def written_chains():
    """Each chain's problem, its steps, and what is expected of it."""
    text = Path(__file__).with_name("chains.txt").read_text(encoding="utf-8")
    for block in text.strip().split("\n\n")[1:]:
        problem, *chains = block.split("\n> ")
        for chain in chains:
            expected, *steps = (line.replace("\\n", "\n") for line in chain.split("\n"))
            yield problem.replace("\\n", "\n"), steps, expected
