"""The one session that every command and the Python API work on."""
