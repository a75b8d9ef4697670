"""Whether homework links can work at an address. It is judged by its text, and never fetched."""

import re
from urllib.parse import parse_qsl, urlsplit

from ..errors import UserError
from ..lessons.lesson import WORLD
from ..page.links import read_link, setting_name
from ..page.schema import with_role

_ON_MOODLE = (
    "set the File resource's Display to Open, open it, and give the address that the browser then shows, "
    "such as https://HOST/pluginfile.php/123/mod_resource/content/1/index.html"
)
_ON_A_HOST = "put the folder from nudgelab export --site on a web host, and give the folder's address"
# A pattern for host/path?query, what is wrong there, and what to give in its place. The first that fits counts.
_UNUSABLE = (
    (r"[^?]*/(mod/\w+|course)/view\.php", "is a page of Moodle's own, which drops a link's settings", _ON_MOODLE),
    (r"[^?]*/draftfile\.php", "is a draft in Moodle, which only you can open", _ON_MOODLE),
    (r"[^?]*/pluginfile\.php.*[?&]forcedownload=1", "makes Moodle download the page", "leave out forcedownload=1"),
    (
        r"[^/]*/courses/\d+/(files|pages|modules|assignments)/",
        "is a page of Canvas's own, which drops a link's settings",
        _ON_A_HOST,
    ),
    (
        r"((www\.)?github|raw\.githubusercontent)\.com/",
        "shows the site's files, and does not run them",
        "give its address on GitHub Pages, such as https://NAME.github.io/REPOSITORY/",
    ),
    (
        r"(drive\.google\.com|(www\.)?dropbox\.com|onedrive\.live\.com)/",
        "shows the site's files, and does not run them",
        _ON_A_HOST,
    ),
    (
        r"[^?]*/(?!index\.)[^/?]*\.(html?|zip)\?",
        "names a single file, and an exported file has no homework page",
        _ON_A_HOST,
    ),
    (
        r"[^?]*/teach\?key=",
        "is your secret link to nudgelab live, which has no homework page for students",
        "give the address of nudgelab serve, or of a site",
    ),
    (r"(0\.0\.0\.0|::)/", "names no computer", "give the name or address by which students reach the server"),
)
_DECIDED_BY_THE_LINK = {*WORLD, "wind", "start", "quiz", *with_role("place"), *with_role("work")}


def _is_overruled(pair: str) -> bool:
    return any(
        setting_name(key) in _DECIDED_BY_THE_LINK and (setting_name(key), text) != ("view", "homework")
        for key, text in parse_qsl(pair, keep_blank_values=True)
    )


def check_page_url(url: str) -> None:
    parts = urlsplit(url)
    for pattern, fault, advice in _UNUSABLE:
        if re.match(pattern, f"{parts.hostname}{parts.path or '/'}?{parts.query}", re.IGNORECASE):
            raise UserError(f"--url {fault}; {advice}")
    pairs = parts.query.split("&")
    if overruled := [pair for pair in pairs if _is_overruled(pair)]:
        without = parts._replace(query="&".join(pair for pair in pairs if pair not in overruled)).geturl()
        raise UserError(
            f"--url has {', '.join(overruled)}, but each link opens a blank homework page in a world drawn for its "
            f"student; give {without}"
        )
    if refused := read_link(parse_qsl(parts.query, keep_blank_values=True))[1]:
        raise UserError(f"--url has a value for {', '.join(refused)} that the page does not allow; correct it")
