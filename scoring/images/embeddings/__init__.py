"""From vectors to neighbours: PCA, the search and the map."""
