"""An empty Flask route, under the gunicorn settings that Pressmark runs with."""

import os
import sys

from flask import Flask

from pressmark_cli.hosting.http_server import _Gunicorn

os.environ["PRESSMARK_PORT"] = sys.argv[sys.argv.index("--port") + 1]
app = Flask("empty")
app.add_url_rule("/readyz", "empty", lambda: "")
os.environ["PRESSMARK_DATA_DIR"] = sys.argv[sys.argv.index("--data-dir") + 1]
_Gunicorn(app, after_fork=()).run()
