"""What the server does besides running pages: its start-up, the picture route and the host check."""
