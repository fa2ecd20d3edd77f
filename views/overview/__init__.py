"""The tables of the Overview, which the report and the commands use too."""
