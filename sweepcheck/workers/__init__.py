"""Many small tasks on local processes or a cluster, with the results in order."""
