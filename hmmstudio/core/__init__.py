"""Models and algorithms. Nothing here needs Qt."""
