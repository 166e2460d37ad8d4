"""What all tables share, and those with a row for each judgment."""
