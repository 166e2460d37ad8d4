"""What each command does, apart from the commands so that `verdicts --help` loads none of them."""

SUMMARIES = {
    "aggregate": "Print one JSON result a line for the cases in a file. Needs no database and writes nothing.",
    "backup": "Write the whole desk, with its media, to one file. The desk can keep running.",
    "compare": "Compare two runs, or two policies on one run, on the ids that they share. Needs no database.",
    "create_key": "Print a new API key. It is stored hashed, so it cannot be shown again.",
    "evaluate": "Compare the judges of the cases in a file, and every strategy against their gold. Needs no database.",
    "export_cases": "Write a project's cases, with their results and reviews, to standard output.",
    "first_link": "Print the one-time link that makes the first administrator.",
    "fit": "Learn a model from the cases in a file, and write it as JSON. Needs no database.",
    "import_cases": "Store and aggregate the cases in a file, or none if any is bad. Running it again is safe.",
    "judge": "Fill in missing judgments with a model, and print one case a line. FILE can also be a video.",
    "rates": "Estimate each label's true share in a file, whose gold is a random sample. Needs no database.",
    "recount": "Count the cases again, after changing them directly in the database. Stop the desk first.",
    "restore": "Fill an empty desk, on either database, from a backup.",
    "serve": "Migrate the database, then run the web server and a worker.",
}
