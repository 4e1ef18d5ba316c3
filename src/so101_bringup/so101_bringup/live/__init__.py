"""`so101 live`: a page that shows and drives a running graph."""
