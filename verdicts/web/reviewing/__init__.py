"""Working the queue and deciding cases."""
