"""Examples, fonts and the icon."""
