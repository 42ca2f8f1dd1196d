"""One reader for each format of file. Each yields rows, and knows nothing of what is done with them."""
