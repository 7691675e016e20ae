"""Steps and worked derivations, as plain data. Nothing here needs Qt."""
