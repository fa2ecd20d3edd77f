"""From scores to a decision: cost, speed, automatic acceptance and the recommendation."""
