"""A slow, plain implementation of the rules in docs/, used to judge what stowage answers."""
