"""The benchmark clusters, as streams of Kubernetes objects."""
