"""Settings, URLs, and the web server and worker that run them."""
