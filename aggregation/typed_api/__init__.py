"""The typed Python interface to each kind. Import its names from `aggregation`."""
