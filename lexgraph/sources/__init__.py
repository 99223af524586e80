"""Where the lexicons come from: pins, downloads, and folders and zips read alike."""
