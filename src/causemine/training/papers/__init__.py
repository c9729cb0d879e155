"""The two papers' experiments, and the tables and plots that set our figures beside theirs."""
