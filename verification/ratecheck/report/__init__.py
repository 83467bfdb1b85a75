"""results.json -> the terminal, Markdown and plots."""
