"""Picks and places things without tags, which are named in words."""
