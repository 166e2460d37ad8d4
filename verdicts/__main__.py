from verdicts.site.current_folder import never_import_from_it

never_import_from_it()

from verdicts.cli import main  # noqa: E402

main()
