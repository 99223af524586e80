"""Readers of annotated text. They stream, need no graph and import nothing heavy."""
