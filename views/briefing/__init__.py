"""The briefing: a benchmark in a few slides, for people who have five minutes."""
