"""The Panel app: `panel serve app`. Panel runs this for each visitor, outside the package, so imports are absolute."""
# pyright: reportMissingImports=false

import panel as pn
from bokeh.settings import settings as bokeh_settings
from bokeh.util.token import generate_jwt_token
from nudgelab.app.component import PANEL_PAGE, Widget
from nudgelab.app.page.html import TITLE, page_variables
from nudgelab.app.page.links import read_arguments
from nudgelab.app.page.requests import first_requests
from nudgelab.app.page.schema import PageSettings
from nudgelab.app.render.assets import environment
from nudgelab.app.workers.scheduler import SCHEDULER

pn.extension()  # with no extensions, so that the page loads none
values = read_arguments(PANEL_PAGE, pn.state.session_args)
# The page keeps its own address. Panel's reader of the address fails on some links.
Widget(PANEL_PAGE, PageSettings(**values)).servable(title=TITLE, location=False)

document = pn.state.curdoc
if document and document.session_context:
    document.template = environment.get_template("page/panel.html")
    first_blocks = SCHEDULER.ready(first_requests(PANEL_PAGE, values))
    document.template_variables.update(page_variables(PANEL_PAGE, values, first_blocks))
    # Bokeh's own token holds the request's cookies and headers. The page gets one that names only the session.
    document.template_variables["bare_token"] = generate_jwt_token(
        document.session_context.id, secret_key=bokeh_settings.secret_key_bytes(), signed=bokeh_settings.sign_sessions()
    )
