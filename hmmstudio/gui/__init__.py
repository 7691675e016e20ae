"""The window, its state, its panels and its background work."""
