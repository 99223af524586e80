"""What `migration` and the corpora use to bring annotation of an earlier PropBank up to date."""
