"""LaTeX as MathML, or not at all.

latex2mathml passes markup, links and styles through, and drops some of what it does not understand. So its tree is
written out again here from a list of what is allowed, and a formula is refused if any of it would be lost.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from html import escape
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

from symdiag.report.page.markup import Html, tag

MAX_FORMULA_CHARACTERS = 4_000
"""More than fills a screen."""
MIN_PIECE_PARTS = 6
"""Browsers do not wrap a formula, so it is set in pieces of more symbols than this, each ending at a sign."""

_START, _END = "\ue000", "\ue001"
"""Put around the failing part, to find it again in the tree. As they are not printable, no formula has its own."""

_MARK = '<mrow class="failing"><mspace height="1em" depth=".3em"></mspace>'
"""The strut keeps the pieces of one mark level."""

_REFUSED = re.compile(r"&#|\\(?:def|newcommand|newenvironment|DeclareMathOperator|href|style|class|unicode|verb)")
_RESPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"(?<!\\)%", r"\\%"),  # A chain means per cent, not a comment.
        (r"(?<=\d)(?:,(?:\\!)?|\{,\})(?=\d{3}(?!\d))", r"\\text{,}"),
        (r"\\mod(?![a-z])", r"\\;\\bmod"),
        (r"\\\\\[[\d.]+[a-z]{2}\]", r"\\\\"),
        (r"\\(begin|end)\{(?:align|aligned|eqnarray|split)\*?\}", r"\\\1{align*}"),
        (r"\\(begin|end)\{(?:gather|gathered|multline)\*?\}", r"\\\1{matrix}"),
        (r"(?s)\A(?!.*\\(?:begin|substack))(.*\\\\.*)", r"\\begin{align*}\1\\end{align*}"),
    ]
]
_TOKENS = frozenset({"mi", "mn", "mo", "mtext", "mspace"})
_ROWS = frozenset({"mrow", "mstyle", "msqrt", "menclose", "mtd"})
_TABLES = frozenset({"mtable", "mtr"})
_ARITIES = {
    **dict.fromkeys(("mfrac", "mroot", "msub", "msup", "munder", "mover"), 2),
    **dict.fromkeys(("msubsup", "munderover"), 3),
}
_ATTRIBUTES = frozenset(
    {"accent", "columnalign", "displaystyle", "form", "linethickness", "mathvariant", "movablelimits", "notation"}
    | {"lspace", "rspace", "scriptlevel", "stretchy", "width"}
)
_MODEST_VALUE = re.compile(r"[a-z][a-z -]*|[0-2]?(?:\.\d+)?(?:em)?")
_BREAKS = frozenset("+−=<>≤≥≈≡⇒⟹⇔")
_CLOSERS = frozenset(")]}|⌋⌉⟩!")
_SPACES = {**dict.fromkeys("|/∞.", "0"), "×": ".22em"}
_REFERENCE = re.compile(r"&#x([0-9A-Fa-f]+);")
_NOT_DIGITS = re.compile(r"[^0-9]+")


class _UnfitError(Exception):
    """The tree is not a safe and whole picture of the formula."""


@lru_cache(maxsize=8192)
def typeset(latex: str, display: bool = False) -> Html | None:
    """None if the formula is better shown as it was written."""
    if len(latex) > MAX_FORMULA_CHARACTERS or _REFUSED.search(latex) or not "".join(latex.split()).isprintable():
        return None
    return _converted(latex, _Writer(display))


def typeset_marked(latex: str, start: int, end: int, display: bool = False) -> Html | None:
    """With `latex[start:end]` marked, or all of it where that part cannot be told from the rest."""
    if (plain := typeset(latex, display)) is None:
        return None
    flagged = f"{latex[:start]}{_START}{latex[start:end]}{_END}{latex[end:]}"
    if (latex[:start] + latex[end:]).strip() and _converted(flagged, _Writer(display)) == plain:
        marked = _converted(flagged, _Writer(display, marking=True))
        if marked != plain:
            return marked
    return tag("mark", plain)


def _converted(latex: str, writer: "_Writer") -> Html | None:
    for pattern, replacement in _RESPELLINGS:
        latex = pattern.sub(replacement, latex)
    if latex.count("{") - latex.count("\\{") != latex.count("}") - latex.count("\\}"):
        return None
    try:
        markup = writer.formula(convert_to_element(latex, display="block" if writer.display else "inline")[0])
    except Exception:  # The library's errors share no root, and include IndexError and StopIteration.
        return None
    keeps_digits = sorted(_NOT_DIGITS.sub("", latex)) == sorted(_NOT_DIGITS.sub("", writer.text))
    return markup if keeps_digits and writer.text.strip() else None


class _Writer:
    def __init__(self, display: bool, *, marking: bool = False) -> None:
        self.display = display
        self.text = ""
        self._marking = marking
        self._failing = False

    def formula(self, row: Element) -> Html:
        opening = '<math displaystyle="true">' if self.display else "<math>"
        _tidy(row)
        return Html("<wbr>".join(f"{opening}{self._row(piece, False)}</math>" for piece in _pieces(row)))

    def _row(self, children: Iterable[Element], in_mark: bool) -> str:
        parts, is_open = [], False
        for child in children:
            if child.text in (_START, _END):
                self._failing = self._marking and child.text == _START
                continue
            if not in_mark and is_open != self._failing:
                is_open = self._failing
                parts.append(_MARK if is_open else "</mrow>")
            parts.append(self._element(child, in_mark or is_open))
        return "".join(parts) + "</mrow>" * is_open

    def _element(self, element: Element, in_mark: bool) -> str:
        name = element.tag
        if name in _TOKENS and not len(element):
            self.text += element.text or ""
            content = escape(element.text or "", quote=False)
        elif name in _ROWS:
            content = self._row(element, in_mark)
        elif name in _TABLES or len(element) == _ARITIES.get(name):
            content = "".join(self._element(child, in_mark) for child in element)
        else:
            raise _UnfitError
        attributes = [
            f' {key}="{value}"'
            for key, value in element.items()
            if key in _ATTRIBUTES and _MODEST_VALUE.fullmatch(value)
        ]
        if name == "mi" and len(content) > 1 and content.isalpha():
            attributes.append(' class="function"')
        return f"<{name}{''.join(attributes)}>{content}</{name}>"


def _tidy(parent: Element) -> None:
    """Gives each token its real text, and the spacing that TeX would."""
    previous = None
    for element in parent:
        _tidy(element)
        text = element.text or ""
        if element.tag == "mtext":
            text = re.sub(r"\\([%$&#_\xa0]|(?=&#x000A0;))", r"\1", text)
        if text in ("&", "}") or (len(text) > 1 and "\\" in text):
            raise _UnfitError
        text = element.text = _REFERENCE.sub(lambda found: chr(int(found[1], 16)), text)
        if element.tag == "mi" and len(text) == 1 and text not in "∞′" and _is_sign(text):
            element.tag = "mo"
        if space := _SPACES.get(text):
            element.attrib.update(lspace=space, rspace=space)
        if text in ("+", "−", "±") and previous is not None and previous.tag == "mo" and previous.text not in _CLOSERS:
            element.set("form", "prefix")
        if text not in (_START, _END):
            previous = element


def _is_sign(character: str) -> bool:
    return unicodedata.category(character) == "Sm" or character in ":;·"


def _pieces(row: Element) -> Iterator[list[Element]]:
    piece: list[Element] = []
    size, last = 0, None
    for child in row:
        if child.text not in (_START, _END):
            if size > MIN_PIECE_PARTS and last is not None and last.text in _BREAKS and last.get("form") is None:
                last.set("form", "infix")
                yield piece
                piece, size = [], 0
            size, last = (
                size + sum(node.tag in _TOKENS and node.text not in (_START, _END) for node in child.iter()),
                child,
            )
        piece.append(child)
    yield piece
