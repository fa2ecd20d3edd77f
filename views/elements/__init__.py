"""The parts that views are built from: tables, charts, colours, numbers and markup."""
