"""A site's own sentences: which are safe to learn, and where a draft may use them."""
