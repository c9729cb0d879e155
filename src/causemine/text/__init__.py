"""Sentences, language and context: everything that works on text alone."""
