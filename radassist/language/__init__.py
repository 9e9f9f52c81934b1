"""Tags, the report labeller and the sentence plan."""
