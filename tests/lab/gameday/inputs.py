"""What the person has. The alerts are written in their tools' usual forms; the rest is taken from the staged mesh."""

from http import HTTPStatus

ALERTMANAGER = """\
[FIRING:1] {alert} (prod {subject} critical)
Labels:
 - alertname = {alert}
 - env = prod
 - {label} = {subject}
 - severity = critical
Annotations:
 - summary = {summary}
Source: https://prometheus.example/graph
"""
GRAFANA = """\
[FIRING:1] {alert} Shop ({service})
**Firing**

Value: A=0.64, C=1
Labels:
 - alertname = {alert}
 - grafana_folder = Shop
 - service = {service}
Source: https://grafana.example/alerting/grafana/ddx4k1/view
Silence: https://grafana.example/alerting/silence/new?alertmanager=grafana
"""
DATADOG = """\
Triggered: {alert} on env:prod,service:{service}
sum(last_5m):sum:trace.http.request.errors{{env:prod,service:{service}}}.as_count() > 50
Metric value: 212.0
Tags: env:prod, service:{service}
Notified: @slack-oncall
"""


def take(shop, incident, staged):
    ((kind, given),) = incident.has.items()
    stems = {name: stem for stem, name in shop.names.items()}
    match kind:
        case "sentence":
            return given
        case "alertmanager":
            label = "service" if "service" in given else "job"
            return ALERTMANAGER.format(label=label, subject=given[label], **given)
        case "grafana":
            return GRAFANA.format(**given)
        case "datadog":
            return DATADOG.format(**given)
        case "reply":
            reply = shop.wait(lambda: shop.request(given), "a 503", until=lambda reply: reply.status == 503)
            return f"HTTP/1.1 {reply.status} {HTTPStatus(reply.status).phrase}\n\n{reply.body}"
        case "log":
            lines = shop.lab.logs(shop.allocs(stems[given])[0], "app").splitlines()
            return [line for line in lines if " ERROR " in line][-1]
        case "job-status":
            return shop.nomad("job", "status", given, admin=False)
        case "alloc-status":
            newest = max(shop.get(stems[given], "/allocations"), key=lambda alloc: alloc["CreateIndex"])
            return shop.nomad("alloc", "status", newest["ID"][:8], admin=False)
        case "job-run":
            return staged.printed
    raise ValueError(f"{incident.name} has an unknown kind of input: {kind}")
