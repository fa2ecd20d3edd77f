"""The briefing: a benchmark in a few steps, for people who have five minutes."""
