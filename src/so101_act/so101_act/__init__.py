"""Runs policies, and trains ACT (Action Chunking with Transformers), for which it needs torch."""
