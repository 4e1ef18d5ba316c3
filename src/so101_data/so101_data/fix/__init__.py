"""Writes a mended copy of one or more datasets."""
