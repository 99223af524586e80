"""Links that sources, drafts and reviews state, checked against their targets. No model is asked."""
