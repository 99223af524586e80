"""The tree labeller: linear models over a dependency tree, which mark the heads of arguments."""
