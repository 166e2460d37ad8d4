"""Pages for the built-in judges and the library."""
