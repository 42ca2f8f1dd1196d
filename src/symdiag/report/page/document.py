"""A whole run as one file that needs nothing else."""

import gzip
import hashlib
import json
from base64 import b64encode
from collections.abc import Sequence

from symdiag.report.page.entries import Entry
from symdiag.report.page.markup import Html, asset, join, tag
from symdiag.report.page.overview import Overview
from symdiag.report.wording import counted

MAX_PLAIN_CHARACTERS = 1_000_000
"""Articles up to this much are plain HTML. The rest are compressed, and unpacked by the script when opened."""
PACK_CHARACTERS = 1_000_000
"""Enough to compress well, and little enough to unpack at a click."""
ROWS_AT_ONCE = 100

_KEYS = [("/", "search"), ("j k", "next, previous"), ("Enter", "open"), ("Esc", "back")]


class Page:
    """Takes entries one by one, and keeps only their HTML, most of it compressed."""

    def __init__(self, sources: Sequence[str]) -> None:
        self._sources = ", ".join(sources)
        self._overview = Overview()
        self._rows: list[Html] = []
        self._texts: list[str] = []
        self._plain: list[Html] = []
        self._packs: list[Html] = []
        self._waiting: list[Html] = []
        self._characters = 0

    def __len__(self) -> int:
        return len(self._rows)

    def add(self, entry: Entry) -> None:
        """Entries come in the order of their numbers."""
        facets = {f"data_{key}": " ".join(sorted(set(values))) for key, values in entry.facets.items() if values}
        self._rows.append(tag("li", entry.row, hidden="" if len(self) >= ROWS_AT_ONCE else None, **facets))
        self._overview.add(entry.facets)
        self._texts.append(entry.searchable)
        is_plain = self._characters < MAX_PLAIN_CHARACTERS
        (self._plain if is_plain else self._waiting).append(entry.article)
        self._characters += len(entry.article)
        if sum(map(len, self._waiting)) >= PACK_CHARACTERS:
            self._pack()

    def _pack(self) -> None:
        self._packs.append(_packed(self._waiting, data_first=len(self) - len(self._waiting) + 1))
        self._waiting = []

    def html(self, unread: int = 0) -> str:
        """`unread` is how many rows or files had to be left out."""
        if self._waiting:
            self._pack()
        style, script = join(asset("chain.css"), asset("page.css")), asset("page.js")
        policy = (
            f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}; img-src data:; "
            "base-uri 'none'; form-action 'none'"
        )
        head = [
            Html(f'<meta charset="utf-8">\n<meta http-equiv="Content-Security-Policy" content="{policy}">\n'),
            Html('<meta name="viewport" content="width=device-width, initial-scale=1">\n'),
            Html('<link rel="icon" href="data:,">\n'),  # Or a browser would ask a server for one.
            tag("title", f"SymDiag report: {self._sources}"),
            tag("style", style),
        ]
        gaps = f"Some results are missing from this page: the input had {counted(unread, 'unreadable part')}."
        main = tag(
            "main",
            tag("p.warning", tag("b", "Warning"), " ", gaps) if unread else None,
            self._run() if len(self) > 1 else None,
            tag("div", self._plain, id="chains"),
        )
        body = tag("body.symdiag" + ".many" * (len(self) > 1), self._masthead(), main, tag("script", script))
        return f"<!doctype html>\n{tag('html', tag('head', head), body, lang='en')}\n"

    def _masthead(self) -> Html:
        pager = tag(
            "nav",
            tag("a", "← All chains", href="#"),
            tag("span.quiet", id="position"),
            tag("button", "Previous", type="button", id="previous"),
            tag("button", "Next", type="button", id="next"),
            id="pager",
            aria_label="Chains",
            hidden="",
        )
        return tag(
            "header.masthead",
            tag("h1", "SymDiag ", tag("span.quiet", self._sources)),
            pager if len(self) > 1 else None,
            tag("button", "◐", type="button", id="theme", aria_label="Switch light and dark", title="Light or dark"),
        )

    def _run(self) -> Html:
        search = Html('<input type="search" name="search" placeholder="Id, problem, step or message">')
        form = tag("form", tag("label.search", tag("span", "Search"), search), self._overview.filters(), role="search")
        count = tag("h2", counted(len(self), "chain"), id="count", aria_live="polite")
        keys = tag("p.keys", (tag("span", (tag("kbd", key) for key in each.split()), does) for each, does in _KEYS))
        rows = [
            tag("ol", self._rows, id="rows", data_at_once=ROWS_AT_ONCE),
            tag("p", "No chain matches. Try fewer words, or clear the filters.", id="nothing", hidden=""),
            tag("button", "Show more", type="button", id="more", hidden=""),
        ]
        return tag(
            "div",
            self._overview.panels(),
            form,
            tag("div.heading", count, tag("button", "Clear filters", type="button", id="clear", hidden=""), keys),
            tag("div", rows, id="list"),
            tag("noscript", tag("p.warning", "Filters, search and the later chains of a large run need JavaScript.")),
            _packed(self._texts, id="texts"),
            self._packs,
            id="run",
        )


def _packed(texts: Sequence[str], **attributes: str | int) -> Html:
    packed = gzip.compress(json.dumps(texts).encode(), compresslevel=6, mtime=0)
    return tag("script", Html(b64encode(packed).decode()), type="application/gzip", **attributes)


def _digest(source: str) -> str:
    return f"'sha256-{b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
