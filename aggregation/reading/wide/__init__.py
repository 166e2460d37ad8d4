"""Tables in which a row is a case, and each judge has a column of its own."""
