"""The images and their heatmaps."""
