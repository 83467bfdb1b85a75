"""From a file to its series: bytes -> lines -> tables -> the columns' roles -> series. docs/tables.md has the rules."""
