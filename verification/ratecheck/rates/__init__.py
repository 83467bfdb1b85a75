"""From an error table to a verdict. docs/verdict.md explains the steps."""
