"""Signed reports and their images, de-identified, as a folder that training reads."""
