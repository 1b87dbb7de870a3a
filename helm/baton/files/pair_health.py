"""Fails unless the worker on each of these ports of the Pod is healthy."""

import os
import sys
from http.client import HTTPConnection

for port in sys.argv[1:]:
    worker = HTTPConnection(os.environ["POD_IP"], int(port))
    worker.request("GET", "/health")
    if (status := worker.getresponse().status) != 200:
        sys.exit(f"the worker on port {port} answered {status}")
