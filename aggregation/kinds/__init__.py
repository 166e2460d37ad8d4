"""How each kind of case is decided."""
