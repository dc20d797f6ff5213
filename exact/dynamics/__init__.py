"""Rules, which update one site, and scans, which pick the sites."""
