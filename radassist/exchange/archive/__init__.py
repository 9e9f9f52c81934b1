"""A site's archive of signed reports, on its way in."""
