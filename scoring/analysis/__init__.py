"""Questions that are asked of any kind's scores: comparison, gates, slices, history and the decision."""
