"""`so101 learn`: record, train, try, and again."""
