"""One result in a notebook's cell, with no script."""

from uuid import uuid4

from symdiag.report.page.entries import Result, article_of, name_for
from symdiag.report.page.markup import asset, tag


def notebook_html(result: Result) -> str:
    anchor = f"symdiag-{uuid4().hex[:8]}"  # Cells share one document.
    article = article_of(result, name_for(result, type(result).__name__), anchor)
    # Without the last two classes, the notebook's MathJax would obey any LaTeX that was left as text.
    return str(tag("div.symdiag.in-notebook.tex2jax_ignore.mathjax_ignore", tag("style", asset("chain.css")), article))
