"""What people do with cases, and what they may see while they do it."""
