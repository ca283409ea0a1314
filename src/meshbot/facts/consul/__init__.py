"""The catalog, config entries, the CA and other datacenters."""
