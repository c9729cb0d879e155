"""Find what causes what in English text."""
