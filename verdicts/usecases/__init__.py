"""What the desk does. Pages, the API, tasks and commands are thin callers of these."""
