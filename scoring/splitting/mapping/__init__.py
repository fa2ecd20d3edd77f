"""The label map, which gives the models' types the truth's names."""
