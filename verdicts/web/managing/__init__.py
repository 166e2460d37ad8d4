"""Running a desk: projects, members, keys and policies."""
