"""Sharded, resumable runs on datatrove, and a step for other datatrove pipelines (`causemine.corpus.step`)."""
