"""What packaging.spec and the installers' checks need."""
