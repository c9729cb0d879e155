"""The papers' networks, one in each file."""
