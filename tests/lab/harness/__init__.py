"""Starts the lab, and gives its scenarios jobs, requests and reports."""
