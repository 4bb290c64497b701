"""`labcore sweep`: one run of a notebook for each combination of parameters."""
