"""The commands, grouped by subject. `main.COMMANDS` lists them."""
