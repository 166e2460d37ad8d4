"""What workers do, and how they learn that there is work."""
