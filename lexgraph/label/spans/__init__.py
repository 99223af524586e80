"""The span labeller: a fine-tuned encoder that reads bare words, and marks the spans of arguments."""
