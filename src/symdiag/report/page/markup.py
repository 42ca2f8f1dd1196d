"""Building HTML. A plain `str` is always text: only what `tag` made is markup."""

from collections.abc import Iterable
from html import escape
from importlib.resources import files

from symdiag.report.wording import inert


class Html(str):
    """Markup that holds no outside text unescaped."""


Content = str | None | Iterable["Content"]


def visible(text: str) -> str:
    """The text with its lines kept, and with whatever a browser would obey or hide spelled out."""
    return text if text.isprintable() else "\n".join(map(inert, text.replace("\r\n", "\n").split("\n")))


def join(*parts: Content) -> Html:
    return Html("".join(map(_markup, parts)))


def tag(name: str, /, *children: Content, **attributes: str | int | None) -> Html:
    """`name` may be followed by classes, as in "p.note.quiet". An underscore in an attribute's name is a hyphen."""
    name, _, classes = name.partition(".")
    opening = f'{name} class="{classes.replace(".", " ")}"' if classes else name
    for key, value in attributes.items():
        if value is not None:
            opening += f' {key.replace("_", "-")}="{escape(visible(str(value)))}"'
    return Html(f"<{opening}>{''.join(map(_markup, children))}</{name}>")


def asset(name: str) -> Html:
    """A file of this package."""
    return Html(files("symdiag.report.page").joinpath(name).read_text(encoding="utf-8"))


def _markup(part: Content) -> str:
    if isinstance(part, Html):
        return part
    if isinstance(part, str):
        return escape(visible(part), quote=False)
    return "" if part is None else "".join(map(_markup, part))
