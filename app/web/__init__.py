"""The browser table: a small server, and the page in `static`."""
