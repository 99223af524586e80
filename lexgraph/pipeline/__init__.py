"""From sources to a graph, and from edits in the workspace to the next generation of it."""
