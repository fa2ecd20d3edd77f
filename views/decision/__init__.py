"""How the Decision page is drawn and worded."""
