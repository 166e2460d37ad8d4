"""The built-in judges on a desk: choosing one, the library, and the work itself."""
