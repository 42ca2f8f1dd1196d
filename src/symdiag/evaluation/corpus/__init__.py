"""Building a corpus: problems, chains for them, and a sample of the diagnosed chains for a person to label."""
