"""`openai:<model>`: splitting with a language model, on any server that has OpenAI's chat completions."""
