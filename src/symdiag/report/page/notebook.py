"""One result in a notebook's cell, with no script."""

from uuid import uuid4

from symdiag.report.page.entries import Entry, Result
from symdiag.report.page.markup import asset, tag


def notebook_html(result: Result) -> str:
    # Cells share one document, so ids must differ. And a notebook's MathJax would obey any LaTeX that was left as text.
    entry = Entry(result, f"symdiag-{uuid4().hex[:8]}", type(result).__name__)
    return tag("div.symdiag.cell.tex2jax_ignore.mathjax_ignore", tag("style", asset("chain.css")), entry.article())
