"""What each signed report changed, and what is kept of it for learning."""
