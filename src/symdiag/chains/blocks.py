"""The stretches of a text that must stay in one piece: mathematics and code."""

import re
from bisect import bisect_right

# A lone dollar may be money, so it opens mathematics only by Pandoc's rule: no space just inside either
# dollar, no digit after the closing one, and both on one line.
_OPENER = re.compile(
    r"""
      (?P<escape>   \\\\ | \\\$ )
    | (?P<fence>    ``` | ~~~ | \$\$ )
    | (?P<bracket>  \\\[ | \\\( )
    | \\begin\{ (?P<environment> [A-Za-z]{1,30}\*? ) \}
    | (?P<inline>   \$ (?=\S) [^$\n]{0,400} [^\s$\\] \$ (?!\d) )
    """,
    re.VERBOSE,
)
_CLOSING_BRACKET = {"\\[": "\\]", "\\(": "\\)"}
_CODE_FENCES = ("```", "~~~")
_LONGEST_FORMULA = 3_000
"""A closer that is further off belongs to another opener, and this one was left open."""


class Blocks:
    """The blocks of one text. An opener that is never closed opens nothing."""

    def __init__(self, text: str) -> None:
        self._starts: list[int] = []
        self._ends: list[int] = []
        # Each search ends at the last place its closer could be, so unclosed openers cannot make this quadratic.
        last_environment_end = text.rfind("\\end{")
        nearest: dict[str, int] = {}
        position = 0
        while opener := _OPENER.search(text, position):
            position = opener.end()
            closer = _closer(opener)
            if closer is None or (opener["environment"] and position > last_environment_end):
                continue
            if 0 <= (found := nearest.get(closer, 0)) < position:
                found = nearest[closer] = text.find(closer, position)
            if found < 0 or (found - position > _LONGEST_FORMULA and closer not in _CODE_FENCES):
                continue
            position = found + len(closer)
            self._starts.append(opener.start())
            self._ends.append(position)

    def __contains__(self, position: int) -> bool:
        """Whether a cut at this position would divide a block."""
        index = bisect_right(self._starts, position - 1) - 1
        return index >= 0 and position < self._ends[index]


def _closer(opener: re.Match[str]) -> str | None:
    match opener.lastgroup:
        case "fence":
            return opener[0]
        case "bracket":
            return _CLOSING_BRACKET[opener[0]]
        case "environment":
            return f"\\end{{{opener['environment']}}}"
        case "inline":
            return ""
    return None
