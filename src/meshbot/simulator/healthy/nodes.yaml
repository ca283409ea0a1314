# What Nomad fingerprints on a node that can run every kind of Connect job.
nodes:
  node-1: &node
    Attributes: {unique.consul.dns.addr: 192.0.2.10}
    NodeResources: {Networks: [{Mode: host}, {Mode: bridge}]}
  node-2: *node
