"""The rows of CSV, TSV and XLSX files."""
