"""Takes in what Slack sends, and holds each request until it is answered."""
