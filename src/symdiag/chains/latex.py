r"""LaTeX commands whose backslash was taken for an escape, so that `\frac` became a form feed and `rac`."""

import re

from symdiag.chains.blocks import Blocks

_LETTERS = {"\a": "a", "\b": "b", "\f": "f", "\n": "n", "\r": "r", "\t": "t", "\v": "v"}
_CONTROL_BEFORE_LETTER = re.compile(r"[\a-\r][a-zV]")
"""Rules out nearly every text, and far faster than the pattern below."""

# Bells and backspaces have no other use. The other characters also lay text out, so they need the rest of a command.
_DAMAGED = re.compile(
    r"""
      [\a\x08] (?=[a-z])
    | \f (?= rac | orall | lat\b | box | rown )
    | \v (?= ec\b | ee\b | ert\b | dots | dash | ar(?:phi|epsilon|theta|nothing) )
    | \t (?= imes(?![a-z]) | ext(?:bf|it|rm|tt|sf|normal)?\s?\{ | extstyle | frac | binom )
    | \t (?= heta | herefore | ilde | riangle\b | ag\{ )
    | [\r\n] (?= ight(?:\b|arrow|left|harpoon) )
    | \r (?= floor | ceil | angle\b | [vV]ert\b )
    | \n (?= otin\b | mid\b | abla | ot\\ | leq\b | geq\b )
    | (?<=\S[ ]) \n (?= eq[ ] (?!\(?\d+\)?:|=) )
    | (?P<doubtful>
        \t (?= (?:o|an|anh|au|op)(?![a-z]) )
      | \r (?= ho(?![a-z]) )
      | \n (?= eq (?![a-z_.]|[ ]?\d*[ ]?[:=]) )
      | (?<=[ ]) \n (?= e[ ]?[-\d\\] | e[ ]\w ) )
    """,
    re.VERBOSE,
)


def restore_latex(text: str) -> str:
    """The text with its commands whole. One that could be a word after a tab is restored only in mathematics."""
    if not (_CONTROL_BEFORE_LETTER.search(text) and _DAMAGED.search(text)):
        return text
    # Inline mathematics stays on one line, so it is looked for with the doubtful breaks taken out.
    blocks = Blocks(_DAMAGED.sub("x", text))

    def restore(found: re.Match[str]) -> str:
        if found["doubtful"] and found.start() not in blocks:
            return found[0]
        # Reading a file turns the carriage return of `\right` into a line feed.
        return "\\r" if text.startswith("\night", found.start()) else "\\" + _LETTERS[found[0]]

    return _DAMAGED.sub(restore, text)
