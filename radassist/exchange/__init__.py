"""Reports and images on their way into and out of the app."""
