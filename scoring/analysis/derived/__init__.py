"""Models made from saved answers: `vote`, `cascade`, `recut` and `best`."""
