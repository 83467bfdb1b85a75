"""results.json -> the terminal, pages, tables and plots."""
