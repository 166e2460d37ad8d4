"""Tables with a row per judgment: CSV, TSV and XLSX."""
