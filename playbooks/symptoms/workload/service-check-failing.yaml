schema: 1
title: A service's health check fails
explanation: >-
  The service's own check is critical, so that instance gets no traffic. The app may be down, listen on another port or
  address, have no such path, answer too slowly, or report itself unwell. The check's output says which.
depth: 8
rules:
  - pattern: 'check ("[^"]+" |''[^'']+'' )?(is now (critical|warning)|(socket|TCP) connection failed|missed TTL)|agent: (http request failed|socket connection failed) '''
    near: ['agent|consul|check=|service:|_nomad-check']
    vague: true
  - pattern: '\bHTTP (GET|HEAD|POST|PUT) https?://\S+: (?P<status>[45]\d\d) [a-z ]*output:'
  - pattern: '\bstatus += failure\b'
    near: ['\bmode += (healthiness|readiness)']
  - pattern: '\b(healthiness|readiness) failure\b'
    near: ['nomad service checks|\bmode status\b']
captures:
  - 'check="?(?:\w+/)*service:(?P<service>[a-z0-9][\w-]*)'
  - '\bservice += (?P<service>[a-z0-9][\w-]*)'
  - 'dial tcp (?P<host>[\d.]+):(?P<port>\d+)'
phrases:
  - Check is now critical
by_hand:
  - "From the node, make the check's own request: curl -i http://<ip>:<port><path>"
tests:
  matches:
    - text: "agent: Check is now critical: check=service:cart"
      values: {service: cart}
    - text: "HTTP GET http://10.0.0.4:25012/health: 404 Not Found Output: no such page"
      values: {status: 404}
    - "Name = alive\nGroup = cart.cart[0]\nService = cart\nStatus = failure\nStatusCode = 500\nMode = healthiness"
  ignores:
    - "HTTP GET http://10.0.0.4:25012/health: 200 OK Output: ok"
    - "agent: Check is now critical: check=service:cart-sidecar-proxy:1"
    - "Readiness probe failed: HTTP probe failed with statuscode: 503"
