"""Results as HTML: one page for a run, and a fragment for a notebook."""
