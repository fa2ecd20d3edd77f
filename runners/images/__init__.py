"""Running image models: the baselines of Harley et al. 2015, and Hugging Face encoders."""
