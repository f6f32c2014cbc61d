"""moto's S3, which stops listening on SIGUSR1 and listens again on SIGUSR2, with its objects kept."""

import logging
import signal
import sys
import threading

from moto.server import create_backend_app
from werkzeug.serving import make_server

if __name__ == "__main__":
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGUSR1, signal.SIGUSR2})
    application = create_backend_app("s3")
    while True:
        server = make_server("127.0.0.1", int(sys.argv[1]), application, threaded=True)
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        signal.sigwait({signal.SIGUSR1})
        server.shutdown()
        server.server_close()
        signal.sigwait({signal.SIGUSR2})
