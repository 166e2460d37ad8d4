"""Importing a file of cases: one way in for the command, the page and the route."""

from verdicts.usecases.importing.files import await_results, import_file, project_to_fill
from verdicts.usecases.importing.job import run_import_job
from verdicts.usecases.importing.uploads import remove_old_uploads

__all__ = ["await_results", "import_file", "project_to_fill", "remove_old_uploads", "run_import_job"]
