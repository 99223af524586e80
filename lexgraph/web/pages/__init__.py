"""The explorer's pages: requests in, HTML out."""
