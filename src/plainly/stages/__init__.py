"""The stages that fill the columns of a chunk of texts, and the planner that runs them."""
