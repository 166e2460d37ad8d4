"""Reading and writing files of cases. Nothing here touches the database."""
