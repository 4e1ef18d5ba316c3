"""`so101 setup`: from an assembled arm to a first pick."""
