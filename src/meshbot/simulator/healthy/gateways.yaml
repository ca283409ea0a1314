# One datacenter, with no peers. Written in the shapes that Consul documents.
replies:
  consul /v1/catalog/datacenters: [dc1]
  consul /v1/peerings: []
