"""The entry script of `panel serve app`. Panel runs it outside the package, hence the absolute import."""

from bokeh.io import curdoc
from nudgelab.app.server.document import fill_document  # pyright: ignore[reportMissingImports]

fill_document(curdoc())
