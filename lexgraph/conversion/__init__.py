"""`convert`: annotation relabelled with frames, classes or metaframes, or restated with another roleset."""
