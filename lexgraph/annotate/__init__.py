"""Annotating a corpus: tasks, each annotator's steps, adjudication, agreement and export."""
