"""The HTTP side of the service. `app` lists its routes and middleware."""
