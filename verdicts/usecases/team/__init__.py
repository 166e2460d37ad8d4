"""How a project's reviewers are doing."""
