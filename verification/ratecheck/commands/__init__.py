"""The subcommands of `ratecheck`."""
