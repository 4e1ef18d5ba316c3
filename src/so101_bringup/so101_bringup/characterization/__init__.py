"""The report of `so101 characterize`."""
