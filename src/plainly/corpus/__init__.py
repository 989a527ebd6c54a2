"""Statistics of a whole corpus, and the report that shows them."""
