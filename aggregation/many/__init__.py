"""The public functions that take many cases, as a list or as a DataFrame."""
