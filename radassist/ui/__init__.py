"""The Qt window. State lives in the packages below; widgets only observe it."""
