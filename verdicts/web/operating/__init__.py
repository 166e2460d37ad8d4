"""Single sign-on, and deleting cases and projects."""
