"""The document, its edits, its file and its importers. Nothing here needs Qt."""
