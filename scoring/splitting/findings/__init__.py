"""The pages that are worth a look: errors, disagreements, doubts and suspect labels."""
