"""A role labeller: linear models over dependency trees, which borrow from the graph where data is thin."""
