"""Where the lexicons come from: their pins, finding or downloading them, and their files."""
