"""Themes, and the figures that paint results."""
