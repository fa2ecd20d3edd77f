"""The images that are worth a look: failures, disagreements, copies and suspect labels."""
