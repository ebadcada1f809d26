"""The job: its config, graphs and command line."""
