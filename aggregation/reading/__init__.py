"""From rows of cells to checked cases, by the same rules for a file and for a DataFrame. It opens no file."""
