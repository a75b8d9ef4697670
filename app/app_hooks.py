"""`panel serve app` runs this once, outside the package. It puts the routes of `nudgelab serve` in place of Panel's."""

from nudgelab.app.server.serve import on_server_loaded  # pyright: ignore[reportMissingImports]

__all__ = ["on_server_loaded"]
