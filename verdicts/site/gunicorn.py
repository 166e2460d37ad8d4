"""The production web server: `gunicorn -c python:verdicts.site.gunicorn`. Its own options override these."""

import os

from verdicts.site.current_folder import never_import_from_it

never_import_from_it()

from verdicts.site.environment import exit_if_unsound  # noqa: E402

exit_if_unsound()

wsgi_app = "verdicts.site.wsgi:application"
workers = int(os.environ.get("WEB_CONCURRENCY", "2"))
# Threads, so that a long upload or export neither blocks a process nor counts as a hang.
worker_class = "gthread"
threads = 8
# A word of a search can take nine bytes a letter in an address.
limit_request_line = 8190
control_socket_disable = True
# Its lines then go through the desk's own logging, which keeps one format and takes secrets out.
logconfig_dict = {
    "root": {"level": "WARNING", "handlers": []},
    "loggers": {
        "gunicorn.error": {"level": "WARNING", "handlers": [], "propagate": True},
        "gunicorn.access": {"level": "WARNING", "handlers": [], "propagate": False},
    },
}
