"""The briefing as a PowerPoint file."""
