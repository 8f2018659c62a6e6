"""One servicer for each service of the contract. `server.SERVICES` lists them."""
