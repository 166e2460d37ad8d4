"""Learning from a project's labels. What needs scipy imports it when it runs, so an idle desk stays small."""
