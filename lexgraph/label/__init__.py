"""Two role labellers, which borrow from the graph where data is thin: one reads trees, and one bare words.

They share what they know of rolesets (`senses`), a word's candidates and the constraints on arguments
(`candidates`), the model's file, and what is made of their answers (`readings`).
"""
