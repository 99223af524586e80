"""A lexicographer's edits: reviews and drafts, kept as plain files in the workspace."""
