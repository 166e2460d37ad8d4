"""Importing a file of cases."""

from verdicts.usecases.importing.job import run_import_job

__all__ = ["run_import_job"]
