"""How any drafter is taught and stored."""
