"""The review's log, and the truth that follows from it."""
