"""Advice on columns. Messages name an option as "the NAME option", which a page turns into its own control."""


def set_column(header: str, *fields: str) -> str:
    choices = " or ".join(repr(f"{header}={field}") for field in fields)
    return f"set the columns option to {choices}"


def name_column(field: str) -> str:
    return f"name it with the columns option (HEADER={field})"
